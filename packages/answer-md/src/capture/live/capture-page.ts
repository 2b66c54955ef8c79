import { type Diagnostic, ok, quote, type Result } from "@kit/core";
import { captureEach, combine } from "../capture-answer.js";
import { asInnerMatch, notFound } from "../capture-element.js";
import {
  type AnyPick,
  type Capture,
  type CaptureCode,
  type CaptureOptions,
  type ForAll,
  readOptions,
  refuse,
} from "../options.js";
import { type LiveAnswer, type LivePage, readPage } from "./read-page.js";

const POLL_MS = 100;
const QUIET_MS = 2000;
const TIMEOUT_MS = 60_000;
/** A look that is under way at the time-out may take this much longer. */
const GRACE_MS = 5000;

export interface PageOptions extends CaptureOptions {
  /** The page's own sign that the answer is whole: a selector that then matches, or a function that then gives true. */
  readonly until?: string | (() => boolean | Promise<boolean>);
  /** Without `until`: how long the text must stay the same. Default 2,000. */
  readonly quietMs?: number;
  /** Default 60,000. */
  readonly timeoutMs?: number;
}

type AnyOptions = PageOptions | ForAll<PageOptions>;
type Captured = Result<Capture, CaptureCode>;

/** Waits until the answer is whole, and captures it as it is shown. One that never settles is INVALID, with what it said last. */
export function capturePage(page: LivePage, options: PageOptions): Promise<Captured>;
export function capturePage(page: LivePage, options: ForAll<PageOptions>): Promise<Result<Capture[], CaptureCode>>;
export async function capturePage(
  page: LivePage,
  options: AnyOptions,
): Promise<Result<Capture | Capture[], CaptureCode>> {
  const { until, quietMs = QUIET_MS, timeoutMs = TIMEOUT_MS } = options;
  for (const [name, value] of Object.entries({ quietMs, timeoutMs }))
    if (!(value >= 0)) throw new RangeError(`capturePage: ${name} must be 0 or more, got ${value}.`);
  const sign = typeof until === "string" ? until : undefined;
  for (const checked of [options, ...(sign === undefined ? [] : [{ scope: sign }])].map((each) =>
    readOptions("capturePage", each),
  ))
    if (!checked.ok) return checked;

  const deadline = performance.now() + timeoutMs;
  let [answers, said, changedAt, hadSign] = [undefined as LiveAnswer[] | undefined, "", 0, false];
  let isMoving = false;
  let problem = "it did not answer";
  for (;;) {
    // The sign must come before the look that counts.
    const isSigned =
      typeof until === "function" ? await before(deadline + GRACE_MS, Promise.resolve(until())) : hadSign;
    const look = await before(
      deadline + GRACE_MS,
      readPage(page, options, sign).catch((error: Error) => error),
    );
    if (look instanceof Error) {
      problem = look.message.split("\n")[0] ?? "";
      if (/is not a valid selector/.test(problem))
        return refuse("bad-selector", `The browser refuses a selector: ${problem}`);
      if (page.isClosed()) return refuse("page-unreadable", "The page was closed.");
      changedAt = performance.now();
    } else if (look) {
      ({ answers, hasSign: hadSign, isMoving } = look);
      const texts = answers.map((answer) => captureLive(answer, { ...options, as: "text" }));
      if (texts.some((text) => !text.ok)) return combine(texts, options);
      const now = JSON.stringify(texts.map((text) => text.ok && text.value.extracted));
      if (now !== said) [said, changedAt] = [now, performance.now()];
      const last = texts.at(-1);
      const hasBegun = last?.ok === true && (last.value.reason !== "empty" || /<img /.test(last.value.raw));
      const isQuiet = hasBegun && !answers.some(({ isBusy }) => isBusy) && performance.now() - changedAt >= quietMs;
      const isWhole = until === undefined ? isQuiet : isSigned && last && (hadSign || sign === undefined);
      if (isWhole && !isMoving)
        return combine(
          answers.map((answer) => captureLive(answer, options)),
          options,
        );
    }
    if (performance.now() >= deadline) break;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  if (!answers) return refuse("page-unreadable", `The page could not be read: ${problem}.`);
  return combine(answers.length > 0 ? timedOut(answers, options, timeoutMs, isMoving) : [notFound(options)], options);
}

/** Undefined when the time comes first. */
function before<T>(time: number, work: Promise<T>): Promise<T | undefined> {
  const LONGEST_TIMER = 2 ** 31 - 1;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), Math.min(LONGEST_TIMER, time - performance.now()));
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

function captureLive({ html, isInner, hasUnreadFrame }: LiveAnswer, options: AnyPick): Captured {
  const noise = { ...options.noise, selectors: ["[data-kit-noise]"] };
  const [whole] = captureEach(html, {
    ...options,
    scope: "*",
    pick: "first",
    remove: ["[data-kit-remove]"],
    noise,
  }) as [Captured];
  const captured = isInner ? asInnerMatch(whole) : whole;
  return hasUnreadFrame
    ? invalid(captured, "frame-unread", "The answer holds a frame that could not be read.")
    : captured;
}

/** Of a conversation, only the last answer and those that say so can be under way. */
function timedOut(
  answers: readonly LiveAnswer[],
  options: AnyOptions,
  timeoutMs: number,
  isMoving: boolean,
): Captured[] {
  const { until } = options;
  const waitedFor =
    until === undefined || isMoving
      ? "The answer had not settled"
      : `${typeof until === "string" ? quote(until, 80) : "The sign"} had not come`;
  return answers.map((answer, index) => {
    const captured = captureLive(answer, options);
    const isOpen =
      answer.isBusy ||
      (index === answers.length - 1 && (until !== undefined || (captured.ok && captured.value.reason !== "empty")));
    return isOpen
      ? invalid(captured, "still-changing", `${waitedFor} after ${timeoutMs} ms (option timeoutMs).`)
      : captured;
  });
}

function invalid(captured: Captured, reason: CaptureCode, message: string): Captured {
  const warning: Diagnostic<CaptureCode> = { code: reason, severity: "warning", message };
  return captured.ok
    ? ok({ ...captured.value, status: "INVALID", reason }, [warning, ...captured.diagnostics])
    : captured;
}
