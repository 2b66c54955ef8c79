import type { Frame } from "../test-run.js";

/** What a dialect makes of a failure's text. */
export interface Stack {
  /** The outermost first. */
  readonly frames: readonly Frame[];
  /** What went wrong, where the dialect can tell it from the rest of the text. */
  readonly message?: string;
  readonly type?: string;
}

/** Reads one language's or runner's way to print a failure. It finds no frames in a text of another. */
export type Dialect = (text: string, root: string, message: string) => Stack;

export const NO_STACK: Stack = { frames: [] };
/** A longer line is no frame. */
const LONGEST_FRAME = 500;

/** For the dialects that print a frame on one line, the innermost first. */
export function framesByLine<Read extends Frame>(text: string, frameOf: (line: string) => Read | undefined): Read[] {
  return text
    .split("\n")
    .flatMap((line) => (line.length < LONGEST_FRAME && frameOf(line.trim())) || [])
    .reverse();
}
