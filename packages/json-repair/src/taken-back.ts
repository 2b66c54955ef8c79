// A reply that gives a value, and then corrects a part of it in a sentence: It should be `"b": "9"`.
import { quote } from "@kit/core";
import type { JsonDiagnostic } from "./codes.js";
import type { Candidate } from "./find/candidate.js";
import type { Found } from "./find/find-candidates.js";

const KEY = String.raw`(?<![\w-])([\p{L}_][\p{L}\d_-]{0,60})`;
const IS = String.raw`["'\x60*]{0,4}(?: ?[:=]| (?:should|must) (?:be|read)| is(?: actually| really| in fact)?)[ \x60*]{0,5}`;
const SCALAR = String.raw`(?:"([^"\n]{0,200})"(?! ?:)|'([^'\n]{0,200})'|(-?\d+(?:\.\d+)?(?![\d,.]?\d)|true\b|false\b|null\b))`;
/** It consumes nothing, as the value of one match may be the key of the next. */
const MEMBER = new RegExp(`(?=(${KEY}${IS}${SCALAR}))`, "gu");

/** Warns when the text after the value gives one of its keys a value that it has nowhere. */
export function takenBack({ value, end }: Candidate, { reply, lines }: Found): JsonDiagnostic[] {
  let held: Map<string, Set<string>> | undefined;
  for (const { 1: member = "", 2: key = "", 3: double, 4: single, 5: bare, index } of reply
    .slice(end)
    .matchAll(MEMBER)) {
    held ??= scalarsByKey(value);
    if (held.get(plainKey(key))?.has(comparable(double ?? single ?? bare)) !== false) continue;
    const message = `The text after the value says ${quote(member, 100)}, which may correct it. Give one JSON value alone.`;
    return [{ code: "several-values", severity: "warning", message, ...lines.positionAt(end + index) }];
  }
  return [];
}

const plainKey = (key: string): string => key.toLowerCase().replace(/[_-]/g, "");

/** `"9"`, `9` and `9.0` say the same. */
function comparable(scalar: unknown): string {
  const text = String(scalar).replace(/^["'`]{1,3}|["'`]{1,3}$/g, "");
  return /^-?\d+\.\d+$/.test(text) ? String(Number(text)) : text;
}

function scalarsByKey(root: unknown): Map<string, Set<string>> {
  const held = new Map<string, Set<string>>();
  const containers = [root];
  for (const container of containers) {
    for (const [key, part] of Object.entries(typeof container === "object" ? (container ?? {}) : {})) {
      if (typeof part === "object" && part !== null) containers.push(part);
      else held.set(plainKey(key), (held.get(plainKey(key)) ?? new Set<string>()).add(comparable(part)));
    }
  }
  return held;
}
