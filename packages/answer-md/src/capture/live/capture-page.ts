import { ok, type Result } from "@kit/core";
import { captureEach, combine } from "../capture-answer.js";
import { invalid, notFound } from "../capture-element.js";
import { withDoubts } from "../doubtful-match.js";
import {
  type AnyPick,
  type Capture,
  type CaptureCode,
  type CaptureOptions,
  type ForAll,
  readOptions,
} from "../options.js";
import type { LiveAnswer, LivePage } from "./read-page.js";
import { type Progress, type WaitOptions, watch } from "./watch.js";

export const FRAME_UNREAD = "The answer holds a frame that could not be read.";

export interface PageOptions extends CaptureOptions, WaitOptions {}

type AnyOptions = PageOptions | ForAll<PageOptions>;
type Captured = Result<Capture, CaptureCode>;

/** Waits until the answer is whole, and captures it as it is shown. One that never settles is INVALID, with what it said last. */
export function capturePage(page: LivePage, options: PageOptions): Promise<Captured>;
export function capturePage(page: LivePage, options: ForAll<PageOptions>): Promise<Result<Capture[], CaptureCode>>;
export async function capturePage(
  page: LivePage,
  options: AnyOptions,
): Promise<Result<Capture | Capture[], CaptureCode>> {
  const checked = readOptions("capturePage", options);
  if (!checked.ok) return checked;
  const watched = await watch("capturePage", page, options, (answers) => progressOf(answers, options));
  if (!watched.ok) return watched;
  const { answers, timedOut } = watched.value;
  const captures = answers.map((answer, index) => {
    const captured = withRivals(answer, options);
    // Of a conversation, only the last answer and those that say so can be under way.
    const isAwaited = options.until !== undefined || (captured.ok && captured.value.reason !== "empty");
    const isOpen = answer.isBusy || (index === answers.length - 1 && isAwaited);
    return timedOut && isOpen ? invalid(captured, "still-changing", timedOut) : captured;
  });
  return combine(captures.length > 0 ? captures : [notFound(options)], options);
}

export function hasBegun({ reason, raw }: Capture): boolean {
  return reason !== "empty" || /<img /.test(raw);
}

function progressOf(answers: readonly LiveAnswer[], options: AnyPick): Result<Progress, CaptureCode> {
  const texts: Capture[] = [];
  for (const answer of answers) {
    const captured = captureLive(answer, { ...options, as: "text" });
    if (!captured.ok) return captured;
    texts.push(captured.value);
  }
  const last = texts.at(-1);
  return ok({
    text: JSON.stringify(texts.map(({ extracted }) => extracted)),
    isWholeIfQuiet: last !== undefined && hasBegun(last) && !answers.some(({ isBusy }) => isBusy),
    isWholeIfSigned: last !== undefined,
  });
}

function captureLive({ html, hasUnreadFrame }: LiveAnswer, options: AnyPick): Captured {
  const noise = { ...options.noise, selectors: ["[data-kit-noise]"] };
  const [whole] = captureEach(html, {
    ...options,
    scope: ":root",
    pick: "first",
    remove: ["[data-kit-remove]"],
    noise,
  }) as [Captured];
  return hasUnreadFrame ? invalid(whole, "frame-unread", FRAME_UNREAD) : whole;
}

function withRivals(answer: LiveAnswer, options: AnyPick): Captured {
  const { isInner, longestOther } = answer;
  const text = captureLive(answer, { ...options, as: "text" });
  const isText = (options.as ?? "text") === "text";
  return withDoubts(isText ? text : captureLive(answer, options), text.ok ? text.value.extracted.length : 0, {
    isInner,
    lengthOfOneOver: (length) => (longestOther >= length ? longestOther : undefined),
  });
}
