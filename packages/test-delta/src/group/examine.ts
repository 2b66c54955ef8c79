// What grouping needs to know of one failure.
import type { TestCase } from "../test-run.js";
import { localFrames, nameOf, ownFrames, siteOf } from "./frames.js";
import { patternOf } from "./pattern.js";
import { valueSourcesOf } from "./value-sources.js";

export interface Member {
  readonly test: TestCase;
  readonly pattern: string;
  /** Where it failed, as `file:line`, and that file. */
  readonly site: string;
  readonly file: string;
  /** Whether that is in the project's own code. */
  readonly crashed: boolean;
  /** The project's function that it crashed in. */
  readonly inner: string | undefined;
  readonly assertion: boolean;
  /** It met `None`, `undefined` or the like. */
  readonly missingValue: boolean;
  /** The functions that gave the values of the failing statement. */
  readonly sources: readonly string[];
}

const ASSERTION = /Assert|Expectation|Comparison|^Failed:|^Error: expect\(|^assert |^expect/;
const MISSING_VALUE = /NoneType|\bundefined\b|\bnull\b|NullPointer|nil pointer/;
const TEST_FRAMES_READ = 3;

export function examine(test: TestCase): Member {
  const pattern = patternOf(test.failure);
  const own = ownFrames(test).at(-1);
  const site = own ?? siteOf(test);
  const missingValue = MISSING_VALUE.test(pattern);
  const frames = own ? (missingValue ? [own] : []) : localFrames(test).slice(-TEST_FRAMES_READ);
  const helpers = own ? [] : frames.map((frame) => frame.function);
  return {
    test,
    pattern,
    site: site ? `${site.file}:${site.line}` : "",
    file: site?.file ?? "",
    crashed: own !== undefined,
    inner: nameOf(own),
    assertion: ASSERTION.test(pattern),
    missingValue,
    sources: [...new Set(frames.flatMap(valueSourcesOf))].filter((name) => !helpers.includes(name)),
  };
}
