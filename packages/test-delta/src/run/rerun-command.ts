// The command for just some tests, as a person would type it.
import { basename, isAbsolute, relative } from "node:path";
import { isInside } from "@tooling/command";
import { quote } from "shell-quote";
import { append } from "../append.js";
import type { Launch, RunnerName, Selection } from "../listen/protocol.js";
import { isFailing, splitId } from "../test-run.js";
import { jvmSelection, jvmToolOf } from "./jvm.js";
import type { LaunchReport } from "./launches.js";
import { distinct, selectionOf } from "./selection.js";
import { usualRunnerOf } from "./suites.js";

type Typed = (launch: Launch, chosen: Selection, files: string[]) => string[];

const flag = (name: string, pattern: string | undefined): string[] => (pattern ? [`${name}=${pattern}`] : []);
/** So that it is no flag, whatever it starts with. */
const pathFrom = (cwd: string, path: string): string => `./${relative(cwd, path)}`;

const TYPED: Readonly<Record<RunnerName, Typed>> = {
  // Vitest takes the files that any filter matches, so the user's own do no harm beside a name.
  vitest: ({ options }, { fullName }, files) => [
    "npx",
    "vitest",
    "run",
    ...options,
    ...flag("--testNamePattern", fullName),
    ...files,
  ],
  jest: ({ options }, { fullName }, files) => [
    "npx",
    "jest",
    ...options,
    ...flag("--testNamePattern", fullName),
    "--runTestsByPath",
    ...files,
  ],
  mocha: ({ options }, { fullName }, files) => ["npx", "mocha", ...options, ...flag("--grep", fullName), ...files],
  node: ({ options }, { title }, files) => [
    "node",
    ...options,
    "--test",
    ...flag("--test-name-pattern", title),
    ...files,
  ],
  pytest: ({ words: [python = ""], options, cwd }, { pytest }) => [
    ...[
      isAbsolute(python) && isInside(cwd, python) ? relative(cwd, python) : basename(python),
      "-m",
      "pytest",
      ...options,
    ],
    ...pytest.map((id) => id.replace(/^.*?(?=::|$)/s, (file) => pathFrom(cwd, file))),
  ],
  go: ({ options }, { goPattern, goPackages }) => [
    "go",
    ...options,
    "-count=1",
    ...flag("-run", goPattern),
    ...goPackages,
  ],
  cargo: ({ options }, { rustNames = [] }) => ["cargo", ...options, "--", ...rustNames],
  nextest: ({ options }, { rustNames = [] }) => [
    "cargo",
    ...options,
    ...rustNames.map((name) => name.split("::").at(-1) as string),
  ],
};

/** The launches that ran these tests, each with its own. Those of node:test, one for each file, are joined. */
export function launchesOf(
  ids: readonly string[],
  launched: readonly LaunchReport[],
): [Launch, string[]][] | undefined {
  const open = new Set(ids);
  // A test that two launches ran belongs to the one in which it failed.
  const failingFirst = launched.toSorted(
    (a, b) => Number(b.run.tests.some(isFailing)) - Number(a.run.tests.some(isFailing)),
  );
  const byKey = new Map<string, string[]>();
  const launches = new Map<string, Launch>();
  for (const { launch, run } of failingFirst) {
    const key = JSON.stringify([launch.words, launch.cwd]);
    for (const { id } of run.tests.filter(({ id }) => open.delete(id))) {
      append(byKey, key, id);
      launches.set(key, launch);
    }
  }
  return open.size > 0 ? undefined : [...launches].map(([key, launch]) => [launch, byKey.get(key) ?? []]);
}

/** Where the tests cannot be chosen, it runs them all. */
export function rerunOf(
  ids: readonly string[],
  launched: readonly LaunchReport[],
  commands: readonly (readonly string[])[],
  cwd: string,
): string {
  const launches = launchesOf(ids, launched);
  if (!launches)
    return commands
      .map((words) => {
        const tool = jvmToolOf(words);
        return quote([...words, ...(tool ? jvmSelection(tool, ids) : [])]);
      })
      .join(" && ");
  return launches.map(([launch, own]) => typed(launch, own, commands, cwd)).join(" && ");
}

const USUAL_OPTIONS: Partial<Record<RunnerName, string[]>> = {
  go: ["test"],
  cargo: ["test"],
  nextest: ["nextest", "run"],
};

/** For the tests of a report, which does not tell how its runner was started. */
export function usualRerunOf(ids: readonly string[], cwd: string): string | undefined {
  const [runner, other] = distinct(ids.map((id) => usualRunnerOf(cwd, splitId(id).module)));
  if (!runner || other) return undefined;
  const launch = { runner, words: ["python3"], cwd, root: cwd, env: {}, options: USUAL_OPTIONS[runner] ?? [] };
  return typed(launch, ids, [], cwd);
}

function typed(launch: Launch, ids: readonly string[], commands: readonly (readonly string[])[], cwd: string): string {
  const chosen = selectionOf(ids, cwd);
  const words = TYPED[launch.runner](
    launch,
    chosen,
    chosen.files.map((file) => pathFrom(launch.cwd, file)),
  );
  const command = [...settingsOf(launch, commands), quote(words)].join(" ");
  return launch.cwd === cwd ? command : `(cd ${quote([pathFrom(cwd, launch.cwd)])} && ${command})`;
}

/** Only those that the script itself spells out. Any other variable may be a secret. */
function settingsOf({ env }: Launch, commands: readonly (readonly string[])[]): string[] {
  const script = [...commands.flat(), env.npm_lifecycle_script].join(" ");
  return script.match(/(?<=^|\s)[A-Z_][A-Z\d_]*=(?:'[^']*'|"[^"$`\\]*"|[\w./:=,@+-]*)(?=\s)/g) ?? [];
}
