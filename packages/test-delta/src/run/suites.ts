// The commands that run a project's tests, where the user gives none.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isInside } from "@tooling/command";
import { globSync } from "tinyglobby";
import { foldersAbove } from "../edit/project.js";
import type { RunnerName } from "../listen/protocol.js";
import { isOnPath } from "./listening.js";
import { distinct } from "./selection.js";

export interface Suite {
  readonly words: readonly string[];
  /** It is left out when an earlier command has started this runner, as a `test` script may. */
  readonly unlessLaunched?: readonly RunnerName[];
}

interface Manifest {
  readonly scripts?: Readonly<Record<string, string>>;
  readonly packageManager?: string;
  readonly workspaces?: unknown;
  readonly dependencies?: object;
  readonly devDependencies?: object;
}

interface Language {
  readonly files: RegExp;
  readonly unlessLaunched?: readonly RunnerName[];
  /** `isOnly` says that the folder has no other suite, so that a weak sign will do. */
  readonly find: (cwd: string, isOnly: boolean) => string[] | undefined;
}

const LOCK_FILES = {
  "pnpm-lock.yaml": "pnpm",
  "pnpm-workspace.yaml": "pnpm",
  "yarn.lock": "yarn",
  "package-lock.json": "npm",
};
const JS_RUNNERS = [["vitest", "run"], ["jest"], ["mocha"]] as const;
const PYTHON_MARKS = /^(?:pytest\.ini|pyproject\.toml|setup\.(?:py|cfg)|tox\.ini|conftest\.py)$/;
const PYTHON_TESTS = ["{,*/,*/*/}{test_*,*_test}.py"];
const PYTHON_ENVIRONMENTS = [".venv/bin/python", "venv/bin/python"];

function manifestIn(folder: string): Manifest | undefined {
  try {
    return JSON.parse(readFileSync(`${folder}/package.json`, "utf8").trimStart()) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Where the project's own is not installed, npm runs its scripts too. */
function packageManagerOf(cwd: string): string {
  const named = foldersAbove(join(cwd, "package.json")).flatMap((folder) => [
    ...(/^(?:npm|pnpm|yarn|bun)(?=@)/.exec(String(manifestIn(folder)?.packageManager)) ?? []),
    ...Object.entries(LOCK_FILES).flatMap(([file, name]) => (existsSync(`${folder}/${file}`) ? name : [])),
  ]);
  return named[0] !== undefined && isOnPath(named[0]) ? named[0] : "npm";
}

function javaScriptSuite(cwd: string): string[] | undefined {
  const { scripts, workspaces, dependencies, devDependencies } = manifestIn(cwd) ?? {};
  const manager = packageManagerOf(cwd);
  if (typeof scripts?.test === "string" && !scripts.test.includes("no test specified"))
    return manager === "bun" ? [manager, "run", "test"] : [manager, "test"];
  const runner = JS_RUNNERS.find(([name]) => name in { ...dependencies, ...devDependencies });
  if (runner) return [...runner];
  if (manager === "pnpm" && existsSync(join(cwd, "pnpm-workspace.yaml"))) return ["pnpm", "--recursive", "test"];
  return workspaces ? ["npm", "test", "--workspaces", "--if-present"] : undefined;
}

/** It leaves out doctests, so it runs only where the project has asked for it. */
function usesNextest(cwd: string): boolean {
  return existsSync(join(cwd, ".config/nextest.toml")) && isOnPath("cargo-nextest");
}

/** The runner that the folder seems to use for this file or package, without running anything. */
export function usualRunnerOf(cwd: string, module: string): RunnerName | undefined {
  const { dependencies, devDependencies } = manifestIn(cwd) ?? {};
  if (module.endsWith(".py")) return "pytest";
  if (/\.[cm]?[jt]sx?$/.test(module))
    return JS_RUNNERS.find(([name]) => name in { ...dependencies, ...devDependencies })?.[0] ?? "node";
  if (existsSync(join(cwd, "Cargo.toml"))) return usesNextest(cwd) ? "nextest" : "cargo";
  return goModuleOf(join(cwd, "go.mod")) === undefined ? undefined : "go";
}

function pythonSuite(cwd: string, isOnly: boolean): string[] | undefined {
  const hasTests = globSync(PYTHON_TESTS, { cwd, ignore: ["node_modules"] }).length > 0;
  if (!hasTests && !(isOnly && readdirSync(cwd).some((name) => PYTHON_MARKS.test(name)))) return undefined;
  if (process.env.VIRTUAL_ENV) return ["python3", "-m", "pytest"];
  const own = PYTHON_ENVIRONMENTS.find((python) => existsSync(join(cwd, python)));
  return !own && existsSync(join(cwd, "uv.lock")) && isOnPath("uv")
    ? ["uv", "run", "pytest"]
    : [own ?? "python3", "-m", "pytest"];
}

const goModuleOf = (file: string): string | undefined =>
  foldersAbove(file).find((folder) => existsSync(`${folder}/go.mod`));

function jvmSuite(cwd: string): string[] | undefined {
  const has = (...files: string[]): boolean => files.some((file) => existsSync(join(cwd, file)));
  if (has("pom.xml")) return [has("mvnw") ? "./mvnw" : "mvn", "test"];
  return has("gradlew")
    ? ["./gradlew", "test"]
    : has("build.gradle", "build.gradle.kts")
      ? ["gradle", "test"]
      : undefined;
}

/** The first that a folder has is its own suite. */
const LANGUAGES: readonly Language[] = [
  { files: /\.[cm]?[jt]sx?$/, find: javaScriptSuite },
  {
    files: /\.pyi?$|\/(?:pyproject\.toml|(?:pytest|tox)\.ini|setup\.cfg|uv\.lock|requirements[\w-]*\.txt)$/,
    unlessLaunched: ["pytest"],
    find: pythonSuite,
  },
  {
    files: /\.rs$|Cargo\.toml$/,
    unlessLaunched: ["cargo", "nextest"],
    find: (cwd) =>
      existsSync(join(cwd, "Cargo.toml"))
        ? ["cargo", ...(usesNextest(cwd) ? ["nextest", "run"] : ["test"])]
        : undefined,
  },
  {
    files: /\.go$|go\.mod$/,
    unlessLaunched: ["go"],
    find: (cwd) => (goModuleOf(join(cwd, "go.mod")) === undefined ? undefined : ["go", "test", "./..."]),
  },
  { files: /\.(?:java|kts?|scala|groovy|gradle)$|\/pom\.xml$/, find: jvmSuite },
];

/**
 * The folder's own suite, and each other whose language the edit touches. `changed` has absolute paths, and is
 * undefined where the edit is not known.
 */
export function suitesOf(cwd: string, changed: readonly string[] | undefined): Suite[] {
  const touched = changed?.filter((file) => isInside(cwd, file)) ?? [];
  const suites: Suite[] = [];
  for (const { files, find, unlessLaunched } of LANGUAGES) {
    const isFirst = suites.length === 0;
    const words = isFirst || !changed || touched.some((file) => files.test(file)) ? find(cwd, isFirst) : undefined;
    if (words) suites.push({ words, unlessLaunched });
  }
  // `./...` stops at each folder with a module of its own.
  const modules = distinct(touched.filter((file) => file.endsWith(".go")).flatMap((file) => goModuleOf(file) ?? []));
  for (const module of modules.filter((folder) => isInside(cwd, dirname(folder))))
    suites.push({ words: ["go", "test", "-C", relative(cwd, module), "./..."] });
  return suites.length === 0 && manifestIn(cwd) ? [{ words: ["node", "--test"] }] : suites;
}
