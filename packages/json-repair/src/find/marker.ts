import { type Candidate, candidateOf, readCandidate } from "./candidate.js";
import { CONTEXT_LENGTH } from "./sighting.js";
import { matchAt, startsContainer } from "./text.js";
import type { ValueReader } from "./value-reader.js";

const SCALAR_LINE = /(?:"[^"\n]*(?:(?<=\\)"[^"\n]*){0,100}"|'[^'\n]*'|[-+.\w]{1,400})(?=[ \t`*]*(?:\r?\n|$))/y;
const BEFORE_MARKED_VALUE = /[\s*]*(?:(?:```+|~~~+)(?:json\w*|[a-z]+(?=\s))?\s*|`)?/iy;

/** The value after a marker that ends at `from`. */
export function readMarked(reader: ValueReader, marker: string, from: number): Candidate {
  const { reply, options } = reader;
  const start = from + (matchAt(BEFORE_MARKED_VALUE, reply, from)?.[0].length ?? 0);
  const reason = `Expected a JSON value after ${marker}=.`;
  const noValue = candidateOf({ start, problem: { code: "unreadable", at: start, reason, reached: start } });
  const isContainer = startsContainer(reply, start);
  const line = isContainer ? undefined : matchAt(SCALAR_LINE, reply, start)?.[0];
  if (!isContainer && line === undefined) return noValue;
  const candidate =
    line === undefined
      ? reader.tryLastResort(reader.read(start, /```|~~~/.test(reply.slice(from, start))))
      : readCandidate(reply.slice(0, start + line.length), start, options);
  const { value, counts } = candidate;
  const isOnePhrase = !isContainer || (Array.isArray(value) && value.length === 1 && typeof value[0] === "string");
  return counts.has("unquoted-string") && isOnePhrase ? noValue : candidate;
}

/** "No FINDINGS: the code is safe" only mentions the marker. */
export function mentionsMarker(reply: string, markerAt: number, { start, problem }: Candidate): boolean {
  const before = reply.slice(Math.max(0, markerAt - CONTEXT_LENGTH), markerAt);
  return problem !== undefined && !startsContainer(reply, start) && /\w[^\n]*$/.test(before);
}
