import { quote } from "@kit/core";
import * as z from "zod";
import type { Answer, Report } from "./answer.js";

export interface Metadata extends Pick<Answer, "status" | "reason" | "dom_anchor"> {
  readonly extracted_len: number;
  readonly raw_len: number | null;
  /** The offset of a key's line. */
  at(key: string): number;
}

const length = z
  .string()
  .regex(/^\d{1,15}$/)
  .transform(Number);
const FIELDS = {
  status: [
    z
      .string()
      .toUpperCase()
      .pipe(z.enum(["VALID", "INVALID"])),
    "status-invalid",
    "VALID or INVALID",
  ],
  reason: [
    z.string().regex(/^[\w.-]{1,64}$/),
    "reason-invalid",
    "a code of up to 64 letters, digits, _, - and ., not a sentence",
  ],
  extracted_len: [length, "metadata-invalid", "a number"],
  raw_len: [
    z.union([
      z
        .string()
        .regex(/^null$/i)
        .transform(() => null),
      length,
    ]),
    "metadata-invalid",
    "a number or null",
  ],
  dom_anchor: [z.string(), "anchor-invalid", "one line of text"],
} as const;

/** `text` is what follows the heading, and starts at `offset` in the file. Undefined when an error was reported. */
export function readMetadata(text: string, offset: number, report: Report): Metadata | undefined {
  const lines = new Map<string, { value: string; at: number }>();
  let sound = true;
  for (const { 0: line, index } of text.matchAll(/\S[^\n]*/g)) {
    const [, name = "", value = ""] = /^[-*] +(\w+) ?:(.*)$/s.exec(line) ?? [];
    const key = name.toLowerCase();
    if (!key || lines.has(key)) {
      report(
        "metadata-invalid",
        offset + index,
        key ? `${key} is given twice.` : `Expected a line such as "- status: VALID", got ${quote(line)}.`,
      );
      return undefined;
    }
    if (!Object.hasOwn(FIELDS, key))
      report("metadata-unknown", offset + index, `Left out ${quote(name)}, which is not a key of Metadata.`, "warning");
    lines.set(key, { value: value.trim(), at: offset + index });
  }
  const at = (key: string): number => lines.get(key)?.at ?? offset;
  const values = Object.entries(FIELDS).map(([key, [shape, code, expected]]) => {
    const given = lines.get(key)?.value;
    const { success, data } = shape.safeParse(given);
    if (!success)
      report(code, at(key), `${key} must be ${expected}; got ${given === undefined ? "none" : quote(given)}.`);
    sound &&= success;
    return [key, data];
  });
  return sound ? { ...Object.fromEntries(values), at } : undefined;
}
