// GitHub's workflow commands, which mark a line in a pull request.

import { randomUUID } from "node:crypto";
import { counted } from "@tooling/text";
import type { FailureGroup } from "../group/group-failures.js";

const LONGEST_MESSAGE = 500;

const escaped = (text: string, signs: RegExp): string => text.replace(signs, encodeURIComponent);
const data = (text: string): string => escaped(text, /[%\r\n]/g);
const property = (text: string): string => escaped(text, /[%\r\n:,]/g);

/** Tests print what they like, and a line of the brief must not pass for a command. */
export function asText(brief: string): string {
  const token = randomUUID();
  return `::stop-commands::${token}\n${brief}\n::${token}::`;
}

export function annotationsOf(groups: readonly FailureGroup[]): string[] {
  return groups.flatMap(({ change, count, examples, pattern }) => {
    if (!change) return [];
    const isProved = change.evidence === "proved";
    const title = `${isProved ? "Breaks" : "May break"} ${counted(count, "test")}`;
    const message = `${examples[0]}: ${pattern}`.slice(0, LONGEST_MESSAGE).toWellFormed();
    return `::${isProved ? "error" : "warning"} file=${property(change.file)},line=${change.line},title=${property(title)}::${data(message)}`;
  });
}
