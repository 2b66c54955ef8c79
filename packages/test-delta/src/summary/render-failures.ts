// Failing tests in full, each trace once.
import { compareText, counted } from "@tooling/text";
import { isLibrary } from "../group/frames.js";
import type { TestCase } from "../test-run.js";
import { span } from "./quote-output.js";
import type { Brief } from "./render-brief.js";
import { renderTest } from "./render-test.js";

/** The first steps show this many more characters each of the first trace. Each later one adds a trace. */
const CHARACTERS_PER_STEP = 100;
const IDS_LISTED = 20;
/** A frame on one line, as JavaScript, Java and .NET print it. */
const FRAME = /^\s*(?:at|❯) (?:.*\()?(.+)/;
/** A frame whose place is on the line after its name, as in Go, or before its source, as in Python. */
const PLACE = /^\t(\S+\.go):\d+|^ {2}File "([^"]+)", line |^(\S+\.py):\d+: in /;

export function failuresOf(tests: readonly TestCase[]): Brief {
  const alike = new Map<string, TestCase[]>();
  for (const test of tests.map(withoutDependencies)) {
    const key = [test.failure?.trace || test.failure?.message, test.output].join("\0");
    alike
      .set(key, alike.get(key) ?? [])
      .get(key)
      ?.push(test);
  }
  const lists = [...alike.values()].sort((a, b) => b.length - a.length || compareText(a[0]?.id ?? "", b[0]?.id ?? ""));
  const [first] = lists[0] as [TestCase];
  const trace = first.failure?.trace ?? "";
  const stepsOfFirst = Math.ceil(trace.length / CHARACTERS_PER_STEP);
  const lastStep = stepsOfFirst + lists.length - 1;

  function render(step: number): string {
    const whole = lists.slice(0, Math.max(0, step - stepsOfFirst + 1));
    const start = first.failure && {
      ...first.failure,
      trace: `${trace.slice(0, (step + 1) * CHARACTERS_PER_STEP).toWellFormed()}…`,
    };
    const parts =
      whole.length > 0 ? whole.map(renderAlike) : [renderTest({ ...first, failure: start, output: undefined })];
    const leftOut = `Left out to fit max_tokens: ${lists.length - whole.length} of ${counted(lists.length, "trace")}, wholly or in part.`;
    return [...parts, ...(step < lastStep ? [leftOut] : [])].join("\n\n");
  }
  return { lastStep, render, lastResorts: ["Raise max_tokens."] };
}

function renderAlike([first, ...others]: readonly TestCase[]): string {
  const ids = others.slice(0, IDS_LISTED).map(({ id }) => span(id));
  const more = others.length > IDS_LISTED ? ` and ${others.length - IDS_LISTED} more` : "";
  return [renderTest(first as TestCase), ...(ids.length > 0 ? [`The same for ${ids.join(", ")}${more}.`] : [])].join(
    "\n\n",
  );
}

function withoutDependencies(test: TestCase): TestCase {
  const { failure } = test;
  if (!failure) return test;
  const standard = new Set(failure.frames.filter(({ library }) => library).map(({ file }) => file));
  const isTheirs = (file: string | undefined): boolean =>
    file !== undefined && (standard.has(file) || isLibrary({ file, line: 0 }));
  const lines = failure.trace.split("\n");
  const isKept = (line: string, i: number): boolean => {
    const [here, before, after] = [line, lines[i - 1], lines[i + 1]].map((each) => PLACE.exec(each ?? "") ?? []);
    const isSource = line.startsWith("    ") && isTheirs(before?.[2] ?? before?.[3]);
    return !(
      isTheirs(FRAME.exec(line)?.[1]) ||
      isTheirs(here?.slice(1).find(Boolean)) ||
      isSource ||
      isTheirs(after?.[1])
    );
  };
  return { ...test, failure: { ...failure, trace: lines.filter(isKept).join("\n") } };
}
