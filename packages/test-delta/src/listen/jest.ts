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

function argumentsFor({ files, fullName }: Selection): object {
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
    runTestsByPath: true,
    passWithNoTests: true,
    bail: 0,
    coverage: false,
    collectCoverage: false,
  };
}
