// The events of `go test -json`, one to a line.
import { isFailing, type Outcome, type TestCase, type TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";
import { type Fields, fieldsOf, textOf } from "../fields.js";
import type { Format, Report } from "../format.js";
import { linkSubtests } from "../go-subtests.js";

export const go: Format = { name: "go", detect: ({ text }) => EVENT.test(text.slice(0, 100_000)), read };

const EVENT = /^\{ ?(?:"(?:Time|ImportPath|Package|Test)": ?"[^"\n]*", ?){0,3}"Action": ?"/m;
const ENDINGS = new Map<unknown, Outcome>([
  ["pass", "passed"],
  ["fail", "failed"],
  ["skip", "skipped"],
]);

interface Attempt {
  output: string;
  outcome?: Outcome;
  running: boolean;
}

/** One start of a package's test program. The key "" has what belongs to no test. */
type Launch = Map<string, Attempt>;

function read({ text }: Report, root: string): TestRun {
  const tests = new Map<string, TestCase>();
  const launches = new Map<string, Launch>();
  /** By import path. Before Go 1.24 the compiler's errors are plain lines, which go under "". */
  const buildOutput = new Map<string, string>();
  const addBuildOutput = (path: string, line: string): unknown =>
    buildOutput.set(path, (buildOutput.get(path) ?? "") + line);
  let unreadable = 0;
  let died = 0;

  for (const line of text.split("\n")) {
    const event = line.startsWith("{") ? parseEvent(line) : undefined;
    if (!event) {
      if (line.startsWith("{")) unreadable++;
      else if (line.trim()) addBuildOutput("", `${textOf(line).trimEnd()}\n`);
    } else if (event.ImportPath !== undefined) addBuildOutput(textOf(event.ImportPath), textOf(event.Output));
    else {
      const name = textOf(event.Package);
      const launch: Launch = launches.get(name) ?? new Map();
      launches.set(name, launch);
      note(event, launch);
      if (event.Test !== undefined || !ENDINGS.has(event.Action)) continue;
      const built = launch.size === 1 ? (buildOutput.get(textOf(event.FailedBuild)) ?? "") : "";
      for (const test of testsOf(name, launch, built, root)) {
        // A later start of the package is a retry, as gotestsum makes.
        const isFlaky = test.outcome === "passed" && isFailing(tests.get(test.id));
        tests.set(test.id, isFlaky ? { ...test, flaky: true } : test);
      }
      if (event.Action === "fail" && [...launch.values()].some(({ running }) => running)) died++;
      launches.delete(name);
    }
  }
  for (const [name, launch] of launches) for (const test of testsOf(name, launch, "", root)) tests.set(test.id, test);
  // Before Go 1.24, a package that does not compile has no event at all.
  for (const [, name = ""] of (buildOutput.get("") ?? "").matchAll(/^FAIL\t(\S+) \[\w+ failed\]/gm))
    tests.set(name, packageError(name, buildOutput.get("") ?? "", root));

  const run = linkSubtests([...tests.values()]);
  const gaps = [...(run.gaps ?? [])];
  if (launches.size > 0) gaps.push(`The report ends before ${launches.size} of its packages do.`);
  else if (unreadable > 0) gaps.push(`${unreadable} of the report's lines are cut off or not JSON.`);
  else if (died > 0 && gaps.length === 0)
    gaps.push(`${died} of the packages ended inside a test, so later tests did not run.`);
  return { tests: run.tests, gaps };
}

function parseEvent(line: string): Fields | undefined {
  try {
    return fieldsOf(JSON.parse(line));
  } catch {
    return undefined;
  }
}

function note({ Action, Test, Output }: Fields, launch: Launch): void {
  const attempt = launch.get(textOf(Test)) ?? { output: "", running: false };
  launch.set(textOf(Test), attempt);
  const outcome = ENDINGS.get(Action);
  if (Action === "run") attempt.running = true;
  else if (!outcome) attempt.output += textOf(Output);
  else {
    attempt.running = false;
    // With `-count`, one failure fails the test.
    if (attempt.outcome !== "failed") attempt.outcome = outcome;
  }
}

function testsOf(module: string, launch: Launch, buildOutput: string, root: string): TestCase[] {
  const { outcome: packageOutcome, output: packageOutput = "" } = launch.get("") ?? {};
  const tests = [...launch].flatMap(([name, { output, outcome, running }]): TestCase[] => {
    // A benchmark has no event for its end.
    if (name === "" || (outcome === undefined && (!running || packageOutcome === "passed"))) return [];
    const id = `${module}::${name}`;
    // The program died in this test: a time-out, `os.Exit`, or a panic in another goroutine.
    const died = running && packageOutcome === "failed";
    if (outcome !== "failed" && !died) return [{ id, outcome: outcome ?? "skipped" }];
    const failure = readFailure((died ? output + packageOutput : output).trimEnd(), "", "", root);
    return [{ id, outcome: "failed", module, titles: name.split("/"), failure }];
  });
  const isUnexplained = packageOutcome === "failed" && !tests.some(isFailing);
  return isUnexplained ? [...tests, packageError(module, buildOutput + packageOutput, root)] : tests;
}

function packageError(name: string, output: string, root: string): TestCase {
  return {
    id: name,
    outcome: "error",
    module: name,
    failure: readFailure(output.replace(/^# .*\n/, "").trim(), "", "", root),
  };
}
