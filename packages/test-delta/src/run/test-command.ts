// Which command runs the project's tests, and how it runs only some.
import { fail, ok, type Result } from "@kit/core";
import { quote } from "shell-quote";
import { splitId } from "../test-run.js";
import { manifestIn, type Step, stepsOf } from "./package-script.js";
import { go, nextest } from "./runners/compiled.js";
import { jest, mocha, nodeTest, vitest } from "./runners/javascript.js";
import { pytest } from "./runners/pytest.js";
import { type Runner, withoutFlags, withoutPaths } from "./runners/runner.js";

/** In the order in which a project is taken to use them. */
const RUNNERS: readonly Runner[] = [vitest, jest, mocha, pytest, nextest, go, nodeTest];
const DEPENDENCIES: readonly Runner[] = [vitest, jest, mocha];
const COVERAGE = "--coverage";

export interface TestCommand {
  /** What its script does first, such as a build. */
  readonly before: readonly Step[];
  readonly env: Step["env"];
  /** Up to the runner's own arguments. All of it, for a command that writes `report`. */
  readonly start: readonly string[];
  readonly args: readonly string[];
  readonly runner?: Runner;
  readonly report?: string;
  /** The checks of its script that Kit leaves out, as they were typed. */
  readonly leftOut?: readonly string[];
}

export function findCommand(cwd: string, given: readonly string[], report?: string): Result<TestCommand, "no-runner"> {
  const refuse = (message: string): Result<never, "no-runner"> =>
    fail({ code: "no-runner", severity: "error", message });
  if (report !== undefined)
    return given.length > 0
      ? ok({ before: [], env: {}, start: given, args: [], report })
      : refuse("A report file needs the command that writes it.");
  const script = manifestIn(cwd)?.scripts?.test;
  const hasScript = script !== undefined && !script.includes("no test specified");
  const words =
    given.length > 0 ? given : hasScript ? ["npm", "test"] : RUNNERS.map(({ find }) => find(cwd)).find(Boolean);
  if (!words) return refuse("Found no test runner in this folder. Give the command after --.");
  const all = stepsOf({ words, env: {} }, cwd) ?? [];
  const steps = all.filter(({ isCheck }) => !isCheck);
  const checks = all.filter(({ isCheck }) => isCheck).map((step) => step.words.join(" "));
  const found = steps.flatMap(({ words, env }, i): TestCommand[] => {
    const runner = RUNNERS.find(({ startIn }) => startIn(words) > 0);
    if (!runner) return [];
    const start = runner.startIn(words);
    const own = withoutFlags(words.slice(start), runner.replaced);
    // A script's coverage would leave files behind.
    const args = given.length > 0 ? own : withoutFlags(own, [COVERAGE]);
    const leftOut = [...checks, ...(args.length < own.length ? [COVERAGE] : [])];
    return [{ before: steps.slice(0, i), env, start: words.slice(0, start), args, runner, leftOut }];
  });
  // A later step may be more tests, and leaving it out could hide their failure.
  if (found.length === 1 && found[0]?.before.length === steps.length - 1) return ok(found[0] as TestCommand);
  const what = given.length > 0 ? "This command" : "The test script in package.json";
  return refuse(
    found.length > 0
      ? `${what} goes on after its first test run, there or in a post script. Give the run that you want after --.`
      : `${what} is not a plain call of a runner that Kit knows. Give such a call after --, or any command with --report FILE.`,
  );
}

/** With `ids`, the arguments that run just those. */
export function argumentsOf({ runner, args }: TestCommand, ids: readonly string[] | undefined): string[] {
  if (!runner || !ids) return [...args];
  return [...withoutPaths(withoutFlags(args, runner.choosing), runner.switches), ...runner.select(ids)];
}

export function canSelect({ runner }: TestCommand, ids: readonly string[]): boolean {
  return runner !== undefined && ids.every((id) => runner.modules.test(splitId(id).module));
}

/** As a person would type it. Where the tests cannot be chosen, it runs them all. */
export function rerunOf(command: TestCommand, ids: readonly string[]): string {
  const { start, runner, before, env } = command;
  const typed = (step: Step): string =>
    [...Object.entries(step.env).map(([name, value]) => `${name}=${quote([value])}`), quote(step.words)].join(" ");
  const isLocal =
    runner &&
    DEPENDENCIES.includes(runner) &&
    /^[\w-]+$/.test(start[0] ?? "") &&
    !/^(?:node|npx|npm|pnpm|yarn)$/.test(start[0] ?? "");
  const once = runner === vitest && start.at(-1) !== "run" ? ["run"] : [];
  const words = [
    ...(isLocal ? ["npx"] : []),
    ...start,
    ...once,
    ...argumentsOf(command, canSelect(command, ids) ? ids : undefined),
  ];
  return [...before, { words, env }].map(typed).join(" && ");
}
