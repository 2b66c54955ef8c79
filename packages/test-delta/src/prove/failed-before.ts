// Which tests failed before the edit. That word sends the reader elsewhere, so any doubt withholds it.
import type { Change } from "../edit/change.js";
import type { Inquiry } from "../edit/explain.js";
import { withImports } from "../edit/imports.js";
import { patternOf } from "../group/pattern.js";
import { isOutsideTests, type TestCase } from "../test-run.js";
import { type Reading, readingOf } from "./reading.js";
import type { Workbench } from "./workbench.js";

export const PASSES_AFRESH = "they pass without the edit in a whole, fresh run";
/** With an environment of its own, or isolated, Python ignores the path that leads to the copy. */
const OWN_PYTHON = [/\b(?:subprocess|pexpect)\b/, /\benv\s*=|["']-[IE]["']/];

/** For each test, nothing if it failed before, or else why that is not sure. `first` is the rerun that undid nothing. */
export async function doubtsOf(
  tests: readonly TestCase[],
  wholeEdit: ReadonlySet<Change>,
  { workbench, inquiry, first }: { workbench: Workbench; inquiry: Inquiry; first: Reading },
): Promise<Map<string, string | undefined>> {
  const { ran, isComplete } = await workbench.rerunAfresh(wholeEdit);
  const withoutEdit = readingOf(ran, tests);
  const files = new Set(tests.map(({ id }) => inquiry.suspicions.get(id)?.file));
  const leavingFiles = new Set([...files].filter((file) => file !== undefined && startsOwnPython(file, inquiry)));

  function doubtOf(test: TestCase): string | undefined {
    const [before, inCopy] = [withoutEdit(test.id), first(test.id) as TestCase];
    const isAlike = ({ failure }: TestCase): boolean => patternOf(failure) === patternOf(test.failure);
    if (before === "passed") return PASSES_AFRESH;
    const leak = leavingFiles.has(inquiry.suspicions.get(test.id)?.file)
      ? "they start a Python that may import the project's own files, and not the copy's"
      : workbench.leak();
    if (leak) return `they fail with the edit undone too, but ${leak}`;
    if (before?.id !== test.id) return "they did not run with the edit undone";
    // A file or a command can fail for any reason, and so can a test that lacks a file or is at odds with the copy.
    const mayDiffer = isComplete && isAlike(inCopy) && !isOutsideTests(test);
    return isAlike(before) || mayDiffer ? undefined : "they fail in another way with the edit undone";
  }
  return new Map(tests.map((test) => [test.id, doubtOf(test)]));
}

function startsOwnPython(testFile: string, { project }: Inquiry): boolean {
  if (!testFile.endsWith(".py")) return false;
  return [...withImports([testFile], project)].some((file) =>
    OWN_PYTHON.every((sign) => sign.test(project.read(file) ?? "")),
  );
}
