// Which tests failed before the edit. That word sends the reader elsewhere, so any doubt withholds it.
import type { Inquiry } from "../edit/explain.js";
import { withImports } from "../edit/imports.js";
import { patternOf } from "../group/pattern.js";
import { OUTSIDE_TESTS } from "../run/run-once.js";
import { isOutsideTests, type TestCase } from "../test-run.js";
import type { Reading } from "./reading.js";
import type { Workbench } from "./workbench.js";

export type WithoutEdit =
  | { readonly state: "passes" | "fails"; readonly reason?: undefined }
  | { readonly state: "unsure"; readonly reason: string };

/** With an environment of its own, or isolated, Python ignores the path that leads to the copy. */
const OWN_PYTHON = [/\b(?:subprocess|pexpect)\b/, /\benv\s*=|["']-[IE]["']/];

const OTHER_WAY = "they fail in another way with the edit undone";
/** Durations, times of day and addresses. */
const PASSING_NUMBERS = /\d+(?:[.:]\d+)+|\d+ ?(?:[mµn]?s|sec\w*)\b|0x[\da-f]+/g;

const consoleOf = ({ failure }: TestCase): string | undefined => failure?.trace?.replace(PASSING_NUMBERS, "");

/**
 * `withoutEdit` is the whole command in a new copy with the whole edit undone, and `first` the rerun that undid
 * nothing.
 */
export function statesWithoutEdit(
  tests: readonly TestCase[],
  withoutEdit: Reading,
  { workbench, inquiry, first }: { workbench: Workbench; inquiry: Inquiry; first: Reading },
): Map<string, WithoutEdit> {
  const files = new Set(tests.map(({ id }) => inquiry.suspicions.get(id)?.file));
  const leavingFiles = new Set([...files].filter((file) => file !== undefined && startsOwnPython(file, inquiry)));

  function stateOf(test: TestCase): WithoutEdit {
    const [before, inCopy] = [withoutEdit(test.id), first(test.id) as TestCase];
    const isAlike = ({ failure }: TestCase): boolean => patternOf(failure) === patternOf(test.failure);
    const unsure = (reason: string): WithoutEdit => ({ state: "unsure", reason });
    if (before === "passed") return { state: "passes" };
    const leak = leavingFiles.has(inquiry.suspicions.get(test.id)?.file)
      ? "they start a Python that may import the project's own files, and not the copy's"
      : workbench.leak();
    if (leak) return unsure(`they fail with the edit undone too, but ${leak}`);
    if (before?.id !== test.id) return unsure("they did not run with the edit undone");
    // One console stands for all tests of a runner with no listener, and the edit may have broken more of them.
    if (test.id === OUTSIDE_TESTS && consoleOf(before) !== consoleOf(inCopy)) return unsure(OTHER_WAY);
    // A file or a command can fail for any reason, and so can a test that lacks a file or is at odds with the copy.
    const mayDiffer = !workbench.lacksLeftovers() && isAlike(inCopy) && !isOutsideTests(test);
    return isAlike(before) || mayDiffer ? { state: "fails" } : unsure(OTHER_WAY);
  }
  return new Map(tests.map((test) => [test.id, stateOf(test)]));
}

function startsOwnPython(testFile: string, { project }: Inquiry): boolean {
  if (!testFile.endsWith(".py")) return false;
  return [...withImports([testFile], project)].some((file) =>
    OWN_PYTHON.every((sign) => sign.test(project.read(file) ?? "")),
  );
}
