import type { Diagnostic } from "@kit/core";

export const REQUIRED_KEYS = ["case_id", "question_id", "generated_at", "version"] as const;
export type RequiredKey = (typeof REQUIRED_KEYS)[number];
export const VERSION = "v0.1r";
export const MAX_LENGTH: number = 16 * 2 ** 20;

/** The four keys are text, as typed. Any others are kept. */
export type Frontmatter = Readonly<Record<RequiredKey, string>> & Readonly<Record<string, unknown>>;

export interface Answer {
  readonly frontmatter: Frontmatter;
  readonly extracted: string;
  /** For debugging, never for scoring. */
  readonly raw: string | null;
  readonly status: "VALID" | "INVALID";
  /** A short code, such as `ok` or `ui-noise`. */
  readonly reason: string;
  readonly dom_anchor: string;
  /** Of a capture that is not text. It is written into the frontmatter, and read back there. */
  readonly extracted_as?: "markdown" | "html";
}

export type AnswerCode =
  | "not-text"
  | "too-large"
  | "newer-version"
  | "unknown-version"
  | `frontmatter-${"missing" | "invalid"}`
  | "yaml-aliases"
  | "key-renamed"
  | `${"case" | "question" | "time" | "version"}-missing`
  | `${"extracted" | "raw" | "metadata"}-section-missing`
  | "section-misplaced"
  | `metadata-${"invalid" | "unknown"}`
  | `${"status" | "reason" | "anchor"}-invalid`
  | `lengths-${"mismatch" | "ambiguous"}`
  | "status-lowered"
  | "edges-ambiguous"
  | "raw-omitted";

/** Notes a diagnostic at an offset of the file. */
export type Report = (code: AnswerCode, at: number, message: string, severity?: Diagnostic["severity"]) => void;

const PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

export function countCodePoints(text: string): number {
  let count = text.length;
  for (PAIR.lastIndex = 0; PAIR.test(text); ) count--;
  return count;
}

/** The offset that is `count` code points after `from`. */
export function advance(text: string, from: number, count: number): number {
  let end = from + count;
  for (PAIR.lastIndex = from; PAIR.test(text) && PAIR.lastIndex - 2 < end; ) end++;
  return end;
}
