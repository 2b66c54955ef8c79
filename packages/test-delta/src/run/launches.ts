// The runners that reported, each with its tests. Ids and frames start where Kit runs, wherever the runner did.
import { readdir, readFile } from "node:fs/promises";
import { isAbsolute, join, relative, resolve } from "node:path";
import { readText } from "@tooling/command";
import { isLibrary } from "../group/frames.js";
import { LAUNCH_ENDING, type Launch, type RunnerName } from "../listen/protocol.js";
import { relativeTo } from "../paths.js";
import { MAX_LENGTH, readTestRun } from "../read/read-test-run.js";
import { isFailing, splitId, type TestCase, type TestRun } from "../test-run.js";
import { readNodeEvents } from "./node-events.js";
import { readPytestEvents } from "./pytest-events.js";

export interface LaunchReport {
  readonly launch: Launch;
  readonly run: TestRun;
}

type Reader = (report: string, root: string) => Promise<TestRun | undefined>;

const textIn = async (file: string): Promise<string> => {
  const text = await readText(file, MAX_LENGTH, true);
  return text.ok ? text.value : "";
};

async function readReport(report: string, root: string): Promise<TestRun | undefined> {
  const result = readTestRun(await textIn(report), { root });
  return result.ok ? result.value : undefined;
}

/** The JSON tells best what became of each test, and only the XML has the diffs. */
async function readVitest(report: string, root: string): Promise<TestRun | undefined> {
  const run = await readReport(report, root);
  if (!run?.tests.some(isFailing)) return run;
  const printed = (await readReport(`${report}.xml`, root))?.tests.filter(isFailing) ?? [];
  const traces = new Map(printed.map(({ id, failure }) => [id.replace("::", " > "), failure?.trace]));
  const tests = run.tests.map((test) =>
    test.failure ? { ...test, failure: { ...test.failure, trace: traces.get(test.id) || test.failure.trace } } : test,
  );
  return { ...run, tests };
}

const READERS: Readonly<Record<RunnerName, Reader>> = {
  vitest: readVitest,
  jest: readReport,
  mocha: readReport,
  node: async (report, root) => readNodeEvents(await textIn(report), root),
  pytest: async (report, root) => readPytestEvents(await textIn(report), root),
  go: readReport,
  cargo: readReport,
  nextest: readReport,
};
/** Their ids start with a package, and not with a path. */
const BY_PACKAGE: readonly RunnerName[] = ["go", "cargo", "nextest"];

export const RUNNER_TITLES: Readonly<Record<RunnerName, string>> = {
  vitest: "Vitest",
  jest: "Jest",
  mocha: "Mocha",
  node: "node:test",
  pytest: "pytest",
  go: "go test",
  cargo: "cargo test",
  nextest: "cargo-nextest",
};

/** In the order in which they started. */
export async function readLaunches(folder: string, cwd: string): Promise<LaunchReport[]> {
  const launched: LaunchReport[] = [];
  for (const name of (await readdir(folder)).filter((each) => each.endsWith(LAUNCH_ENDING)).sort()) {
    const launch: Launch | undefined = await readFile(join(folder, name), "utf8")
      .then(JSON.parse)
      .catch(() => undefined);
    if (!launch) continue;
    const run = await READERS[launch.runner](join(folder, name.slice(0, -LAUNCH_ENDING.length)), launch.root);
    const lost = { tests: [], gaps: [`${RUNNER_TITLES[launch.runner]} started, and left no whole report.`] };
    launched.push({ launch, run: run ? movedTo(cwd, launch, run) : lost });
  }
  return launched;
}

function movedTo(cwd: string, { root, runner }: Launch, run: TestRun): TestRun {
  if (root === cwd) return run;
  const moved = (path: string): string =>
    isAbsolute(path) ? relativeTo(cwd, path) : relative(cwd, resolve(root, path));
  const movedId = (id: string): string => {
    const { module } = splitId(id);
    return BY_PACKAGE.includes(runner) ? id : moved(module) + id.slice(module.length);
  };
  const tests = run.tests.map((test): TestCase => {
    const { id, module, follows, failure } = test;
    // Go prints a test's file without its folder.
    const frames = failure?.frames.map((frame) =>
      isLibrary(frame) || /^[^/]+\.go$/.test(frame.file) ? frame : { ...frame, file: moved(frame.file) },
    );
    return {
      ...test,
      id: movedId(id),
      ...(module && { module: movedId(module) }),
      ...(follows && { follows: movedId(follows) }),
      ...(failure && frames && { failure: { ...failure, frames } }),
    };
  });
  return { ...run, tests };
}
