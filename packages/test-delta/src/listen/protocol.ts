// What Kit and its listeners tell each other. A listener runs inside a test runner, and knows only the folder that it
// was loaded from: a task runner may pass on `NODE_OPTIONS` and `PATH`, and drop every variable that it does not know.
//
//   FOLDER/selection.json       from Kit, for a run of some tests only
//   FOLDER/reports/NAME.launch  from a listener, as its runner starts
//   FOLDER/reports/NAME         its report
//   FOLDER/reports/*.coverage   for a selection with lines to watch, what each test ran
//
// programs/kit_listener.py does the same for pytest.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

export type RunnerName = "vitest" | "jest" | "mocha" | "node" | "pytest" | "go" | "cargo" | "nextest";

/** How a runner was started. */
export interface Launch {
  readonly runner: RunnerName;
  readonly words: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** Where the relative paths of its report start. */
  readonly root: string;
  /** Its own arguments, without those that name tests. */
  readonly options: readonly string[];
}

/** Tests to run, as each runner takes them. Without a pattern or names, whole files or packages run. */
export interface Selection {
  /** Absolute. */
  readonly files: readonly string[];
  /** For a test's titles, joined; and for each title alone, as node:test matches them. */
  readonly fullName?: string;
  readonly title?: string;
  /** Ids whose file is absolute. */
  readonly pytest: readonly string[];
  readonly goPackages: readonly string[];
  readonly goPattern?: string;
  readonly rustNames?: readonly string[];
  readonly hasRust: boolean;
  /** Set for a run that records coverage. */
  readonly watched?: Watched;
  readonly goTests: readonly { readonly id: string; readonly pattern: string }[];
}

/** By absolute path, the lines to watch. */
export type Watched = Readonly<Record<string, readonly number[] | undefined>>;

/** One line of a coverage file. `test` is an id whose file is absolute, and is absent for what ran outside tests. */
export interface Covered {
  readonly test?: string;
  readonly lines: Readonly<Record<string, readonly number[]>>;
  readonly opened: readonly string[];
}

export const SELECTION_FILE = "selection.json";
export const REPORTS_FOLDER = "reports";
export const COVERAGE_ENDING = ".coverage";
export const GO_PROFILE_ENDING = ".cover";
export const LAUNCH_ENDING = ".launch";

export function selectionIn(folder: string): Selection | undefined {
  const file = join(folder, SELECTION_FILE);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

/**
 * Set inside a runner, so that one which its tests start does not report. A run inside another has a name of its own.
 */
export function insideRunner(folder: string): string {
  return `${basename(dirname(folder)).replaceAll("-", "_")}_inside`;
}

export function standInFolder(folder: string, family: string): string {
  return join(folder, `bin-${family}`);
}

export const RECORDER_FILE = "recorder.cjs";
export const PRELOAD_FILE = "preload.cjs";

/** For `NODE_OPTIONS`. */
export function requirementOf(folder: string): string {
  return `--require ${JSON.stringify(join(folder, PRELOAD_FILE))}`;
}

/** Gives the path for the report. The names sort by time. */
export function announce(folder: string, launch: Launch): string {
  const report = join(folder, REPORTS_FOLDER, `${Date.now()}-${process.pid}`);
  writeFileSync(report + LAUNCH_ENDING, JSON.stringify(launch));
  return report;
}

/** The runner's own parser says which arguments name tests. A flag's value may be the same word, and comes first. */
export function withoutWords(args: readonly string[], words: readonly unknown[]): string[] {
  const rest = [...args];
  for (const word of words) if (rest.includes(String(word))) rest.splice(rest.lastIndexOf(String(word)), 1);
  return rest;
}
