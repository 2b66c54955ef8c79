import type { TestRun } from "../test-run.js";
import type { Fields } from "./fields.js";

/** A report, parsed as far as it takes to tell its format. */
export interface Report {
  /** From its first character that is no space. Empty for a report that came parsed. */
  readonly text: string;
  /** Empty unless it is one JSON object. */
  readonly json: Fields;
  /** The name of its root element, in lower case. Empty unless it is XML. */
  readonly xmlRoot: string;
}

export interface Format {
  readonly name: string;
  readonly detect: (report: Report) => boolean;
  /** `root` is cut from the start of paths. */
  readonly read: (report: Report, root: string) => TestRun;
}

/** Thrown by a reader for input that is not of its format, and caught by `readTestRun`. */
export class BadReport extends Error {
  constructor(
    message: string,
    readonly place: { readonly path?: (string | number)[]; readonly line?: number; readonly column?: number } = {},
  ) {
    super(message);
  }
}
