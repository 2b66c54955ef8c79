// Looks at a live page again and again, until what is wanted of it is whole.
import { ok, quote, type Result } from "@kit/core";
import { type AnyPick, anyOf, type CaptureCode, refuse } from "../options.js";
import { type LiveAnswer, type LivePage, readPage } from "./read-page.js";

const POLL_MS = 100;
const QUIET_MS = 2000;
const TIMEOUT_MS = 60_000;
/** A look that is under way at the time-out may take this much longer. */
const GRACE_MS = 5000;

export interface WaitOptions {
  /** The page's own sign that the answer is whole: a selector that then matches, or a function that then gives true. */
  readonly until?: string | (() => boolean | Promise<boolean>);
  /** Without `until`: how long the text must stay the same. Default 2,000. */
  readonly quietMs?: number;
  /** Default 60,000. */
  readonly timeoutMs?: number;
}

/** What one look found. */
export interface Progress {
  /** It is quiet while this stays the same. */
  readonly text: string;
  /** Whether it counts as whole once it is quiet, and once the page gives its sign. */
  readonly isWholeIfQuiet: boolean;
  readonly isWholeIfSigned: boolean;
}

interface Watched {
  readonly answers: readonly LiveAnswer[];
  /** What had not happened in time. Absent when they are whole. */
  readonly timedOut?: string;
}

/** `caller` is named in what it throws. */
export async function watch(
  caller: string,
  page: LivePage,
  options: AnyPick & WaitOptions & { readonly keepsBusyMarks?: boolean },
  progressOf: (answers: readonly LiveAnswer[]) => Result<Progress, CaptureCode>,
): Promise<Result<Watched, CaptureCode>> {
  const { until, quietMs = QUIET_MS, timeoutMs = TIMEOUT_MS } = options;
  for (const [name, value] of Object.entries({ quietMs, timeoutMs }))
    if (!(value >= 0)) throw new RangeError(`${caller}: ${name} must be 0 or more, got ${value}.`);
  const sign = typeof until === "string" ? until : undefined;
  const checked = anyOf(sign ?? []);
  if (!checked.ok) return checked;

  const deadline = performance.now() + timeoutMs;
  let [answers, said, changedAt, hadSign] = [
    undefined as LiveAnswer[] | undefined,
    undefined as string | undefined,
    0,
    false,
  ];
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
      const progress = progressOf(answers);
      if (!progress.ok) return progress;
      const { text, isWholeIfQuiet, isWholeIfSigned } = progress.value;
      if (text !== said) [said, changedAt] = [text, performance.now()];
      const isWhole =
        until === undefined
          ? isWholeIfQuiet && performance.now() - changedAt >= quietMs
          : isWholeIfSigned && isSigned && (hadSign || sign === undefined);
      if (isWhole && !isMoving) return ok({ answers });
    }
    if (performance.now() >= deadline) break;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  if (!answers) return refuse("page-unreadable", `The page could not be read: ${problem}.`);
  const waitedFor =
    until === undefined || isMoving
      ? "The answer had not settled"
      : `${sign ? quote(sign, 80) : "The sign"} had not come`;
  return ok({ answers, timedOut: `${waitedFor} after ${timeoutMs} ms (option timeoutMs).` });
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
