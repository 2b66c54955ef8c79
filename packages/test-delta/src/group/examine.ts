// What grouping needs to know of one failure.
import type { Frame, TestCase } from "../test-run.js";
import { isTestFile, localFrames, nameOf, ownFrames, testFrame } from "./frames.js";
import { patternOf } from "./pattern.js";
import { type Symptom, symptomsOf } from "./symptom.js";
import { valueSourcesOf } from "./value-sources.js";

export interface Member {
  readonly test: TestCase;
  readonly pattern: string;
  /** Where to look first: the innermost frame of the project or, without one, of the test. */
  readonly frame: Frame | undefined;
  /** That frame as `file:line`, or empty. */
  readonly site: string;
  /** Whether it is in the project's own code. */
  readonly crashed: boolean;
  /** The project's function that it crashed in. */
  readonly inner: string | undefined;
  readonly assertion: boolean;
  /** It met `None`, `undefined` or the like. */
  readonly missingValue: boolean;
  readonly symptoms: readonly Symptom[];
  /** The functions that gave the values of the failing statement. */
  readonly sources: readonly string[];
}

const ASSERTION =
  /Assert|Expectation|Comparison|^Failed:|^Error: expect\(|^assert[ .(]|^[Ee]xpect|^panic: assertion|^\S+_test\.go:/;
const MISSING_VALUE = /NoneType|\bundefined\b|\bnull\b|NullPointer|nil pointer/;
const TEST_FRAMES_READ = 3;

export function examine(test: TestCase): Member {
  const pattern = patternOf(test.failure);
  const assertion = ASSERTION.test(pattern);
  const local = localFrames(test);
  // The project's code only called the test's callback.
  const isInCallback = assertion && isTestFile(local.at(-1)?.file ?? "");
  const own = isInCallback ? undefined : ownFrames(test, local).at(-1);
  const frame = own ?? (assertion ? testFrame(test, local) : local.at(-1));
  const missingValue = MISSING_VALUE.test(pattern);
  const frames = own ? (missingValue ? [own] : []) : local.slice(-TEST_FRAMES_READ);
  const helpers = own ? [] : frames.map((each) => each.function);
  return {
    test,
    pattern,
    frame,
    site: frame ? `${frame.file}:${frame.line}` : "",
    crashed: own !== undefined,
    inner: nameOf(own),
    assertion,
    missingValue,
    symptoms: test.failure ? symptomsOf(test.failure, assertion) : [],
    sources: [...new Set(frames.flatMap(valueSourcesOf))].filter((name) => !helpers.includes(name)),
  };
}
