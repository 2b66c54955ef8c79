// Jest, however it is started: each way leads through `runCLI`, with the arguments parsed.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { NodeProcess } from "./node-process.js";
import { type Selection, withoutWords } from "./protocol.js";

interface Core {
  runCLI(argv: Record<string, unknown>, projects: unknown): Promise<{ results: unknown }>;
}

export const JEST_CORE = /\/@jest\/core\/build\/(?:index|jest)\.js$/;
const RUNS_NO_TESTS = ["listTests", "showConfig", "clearCache"];

/** Gives what the module is to export. */
export function listenToJest(core: Core, file: string, { claim, announce, selection }: NodeProcess): Core {
  return {
    ...Object.defineProperty({ ...core }, "__esModule", { value: true, enumerable: true }),
    async runCLI(argv, projects) {
      if (RUNS_NO_TESTS.some((flag) => argv[flag])) return core.runCLI(argv, projects);
      claim();
      const report = announce({
        runner: "jest",
        options: withoutWords(process.argv.slice(2), (argv._ as unknown[]) ?? []),
      });
      // Nobody is there to end a watch.
      const once = argv.watch || argv.watchAll ? { watch: false, watchAll: false } : {};
      const chosen = selection();
      const ended = await core.runCLI({ ...argv, ...once, ...(chosen && argumentsFor(chosen)) }, projects);
      const { formatTestResults } = createRequire(file)("@jest/test-result");
      // A failure's details may hold circles, and the coverage is large.
      const results = formatTestResults({ ...(ended.results as object), coverageMap: undefined, openHandles: [] });
      writeFileSync(
        report,
        JSON.stringify(results, (key, value) => (key === "failureDetails" || key === "coverage" ? undefined : value)),
      );
      return ended;
    },
  };
}

interface Block {
  readonly name: string;
  readonly parent?: Block;
}

interface Environment {
  handleTestEvent?(event: { name: string; test?: Block }, state: unknown): unknown;
}

type RunFile = (
  global: unknown,
  project: unknown,
  environment: Environment,
  runtime: unknown,
  file: string,
  ...more: unknown[]
) => unknown;

export const JEST_CIRCUS = /\/jest-circus\/(?:build\/)?runner\.js$/;

/** jest-circus tells a file's environment of each test. Gives what the module is to export. */
export function recordInJest(exports: RunFile | { default: RunFile }, node: NodeProcess): unknown {
  const recorder = node.recorder();
  if (!recorder) return exports;
  const runFile = typeof exports === "function" ? exports : exports.default;
  const titlesOf = (block: Block | undefined): string[] =>
    block?.parent ? [...titlesOf(block.parent), block.name] : [];
  const recording: RunFile = (global, project, environment, runtime, file, ...more) => {
    const { handleTestEvent } = environment;
    environment.handleTestEvent = (event, state): unknown => {
      if (event.name === "test_fn_start") recorder.record();
      if (event.name === "test_done") recorder.record({ file, titles: titlesOf(event.test) });
      return handleTestEvent?.call(environment, event, state);
    };
    return runFile(global, project, environment, runtime, file, ...more);
  };
  return recording;
}

function argumentsFor({ files, fullName, watched }: Selection): object {
  const unset = [
    "testPathPattern",
    "testPathPatterns",
    "shard",
    "changedSince",
    "findRelatedTests",
    "onlyChanged",
    "onlyFailures",
  ];
  return {
    ...Object.fromEntries(unset.map((name) => [name, undefined])),
    ...(fullName && { testNamePattern: fullName }),
    // With no path at all it would run everything.
    _: files.length > 0 ? files : ["/no-such-file"],
    ...(watched && { runInBand: true, maxWorkers: undefined, workerIdleMemoryLimit: undefined }),
    runTestsByPath: true,
    passWithNoTests: true,
    bail: 0,
    coverage: false,
    collectCoverage: false,
  };
}
