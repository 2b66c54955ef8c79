// What is odd about the value that a test got, where other failures may show the same.
import type { Failure } from "../test-run.js";
import { differenceOf } from "../trace/difference.js";

export interface Symptom {
  readonly value: string;
  /** Many bugs give nothing at all, so that is one symptom only within a test file. */
  readonly isCommon: boolean;
}

const MENTIONED = /NaN|undefined|null/;
/** Chai and Vitest, and node:assert for short values. */
const IN_ONE_LINE = /^expected (?<got>.+?) to (?<expected>.+)|^(?<left>.+?) (?:!==|==|deepEqual) (?<right>.+)/m;
const NOTHING = /^['"]?(undefined|null)['"]?$/;
const NONE = /^assert None [=i]|NoneType|isinstance\(None|: None\}? != /;
/** What pytest got: the left of `==`, or the right of `in`. */
const GOT_BY_PYTEST = /^assert (?:(.*?) == |.*? in (.*))/;
const SENTENCE = /'([A-Z][a-z]+(?: [\w-]+){2,}\.?)'/;
/** pytest's `where 0.0 = <shop.Stats object at 0x7f>.mean` */
const ATTRIBUTE_OF = /= <([\w.]+) object at \w+>\.\w+$/m;

export function symptomsOf(failure: Failure, isAssertion: boolean): Symptom[] {
  const { message } = failure;
  const [firstLine = ""] = message.split("\n", 1);
  const got = isAssertion ? GOT_BY_PYTEST.exec(firstLine)?.slice(1).join("") : firstLine;
  const [gotInFull, expected] =
    isAssertion && MENTIONED.test(failure.actual ?? message) ? comparedIn(failure) : ["", ""];
  const common = [NOTHING.exec(gotInFull.trim())?.[1], NONE.test(message) && "None"];
  const telling = [
    gotInFull.includes("NaN") && !expected.includes("NaN") && "NaN",
    SENTENCE.exec(got ?? "")?.[1],
    isAssertion && ATTRIBUTE_OF.exec(message)?.[1],
  ];
  return [...common, ...telling].flatMap((value, i) => (value ? { value, isCommon: i < common.length } : []));
}

function comparedIn(failure: Failure): [got: string, expected: string] {
  const difference = differenceOf(failure);
  if (difference) return [difference.got.join("\n"), difference.expected.join("\n")];
  const { got, expected, left, right } = IN_ONE_LINE.exec(failure.message)?.groups ?? {};
  return [got ?? left ?? "", expected ?? right ?? ""];
}
