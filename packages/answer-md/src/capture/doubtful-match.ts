// Signs that the match which a selector picked is not the whole answer.
import { type Diagnostic, ok, type Result } from "@kit/core";
import type { Capture, CaptureCode } from "./options.js";

/** A match is tiny beside one that has this many times its text, and at least a few sentences. */
const FAR_LONGER = { times: 20, atLeast: 200 } as const;

export interface Rivals {
  /** It is inside another match. */
  readonly isInner: boolean;
  /** The length of another match's text, if one has at least `length` characters. */
  lengthOfOneOver(length: number): number | undefined;
}

/** `length` is that of the capture's text. */
export function withDoubts(
  captured: Result<Capture, CaptureCode>,
  length: number,
  { isInner, lengthOfOneOver }: Rivals,
): Result<Capture, CaptureCode> {
  if (!captured.ok) return captured;
  const { dom_anchor: anchor, status } = captured.value;
  const doubts: Diagnostic<CaptureCode>[] = [];
  const warn = (code: CaptureCode, what: string): number =>
    doubts.push({ code, severity: "warning", message: `${anchor} ${what}, so it may be only a part of the answer.` });
  if (isInner) warn("inner-match", "is inside another match of the scope");
  const longer = status === "VALID" && lengthOfOneOver(Math.max(FAR_LONGER.atLeast, FAR_LONGER.times * length));
  if (longer) warn("tiny-match", `has ${length} characters, where another match of the scope has ${longer}`);
  return ok(captured.value, [...doubts, ...captured.diagnostics]);
}
