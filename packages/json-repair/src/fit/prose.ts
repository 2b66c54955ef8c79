// A reply with no JSON of the schema's kind: a lone answer, keys with no braces around them, or a worked answer.
import type { RepairCode } from "../codes.js";
import { type Candidate, candidateOf } from "../find/candidate.js";
import type { Search } from "../find/find-candidates.js";
import { readOnlyValue } from "../find/only-value.js";
import type { ReadOptions } from "../repair/source.js";
import { nameFor } from "./keys.js";
import { isLoneAnswer, LONGEST_ANSWER } from "./lone-answer.js";
import { resembles } from "./recognize.js";
import { branchesOf, type Shape } from "./shape.js";
import { readWorkedAnswer } from "./worked-answer.js";

const FIRST_KEY = /^[-*\s]{0,9}["']?([^\n:"']{1,100})["']?\**:/;

/** The reply's text as a candidate, if the shape is one that such text can give. */
export function proseReader(shape: Shape, options: ReadOptions): Search["readProse"] {
  const isAttempt = ({ value, problem, sawQuotedKey }: Candidate): boolean =>
    problem ? sawQuotedKey : resembles(value, shape);
  return (reply, start, values) => {
    if (values.some(isAttempt)) return undefined;
    const text = reply
      .slice(start)
      .replace(/^```\w*\s|```\s*$/g, "")
      .trim();
    const where = { start, end: reply.length };
    const isListOfAnswers = shape.kind === "list" && isLoneAnswer(shape.rest);
    if (isLoneAnswer(shape) || isListOfAnswers)
      return values.length > 0 || !text || text.length > LONGEST_ANSWER
        ? undefined
        : candidateOf({ ...where, value: text });

    const lines = values.length === 0 ? readKeyLines(text, shape, options) : undefined;
    const value = lines ? lines.value : readWorkedAnswer(text, shape);
    if (value === undefined) return undefined;
    const codes: RepairCode[] = ["lost-braces", ...(lines?.counts.keys() ?? [])];
    return candidateOf({
      ...where,
      value,
      origin: lines?.origin,
      notes: codes.map((code) => ({ code, at: start })),
      counts: new Map(codes.map((code) => [code, 1])),
    });
  };
}

/** Lines of `key: value`, of which the first has a key of the shape. */
function readKeyLines(text: string, shape: Shape, options: ReadOptions): Candidate | undefined {
  const key = FIRST_KEY.exec(text)?.[1];
  if (key === undefined || !branchesOf(shape).some((branch) => branch.kind === "object" && nameFor(key, branch)))
    return undefined;
  // An indented line belongs to the one above it, as in YAML, which is not read.
  const read = /\n[ \t]+\S/.test(text) ? undefined : readOnlyValue(`{${text.replace(/^[-*] +/gm, "")}\n}`, options);
  return read?.isUnclosed ? undefined : read;
}
