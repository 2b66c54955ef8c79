// What Kit must know of a test runner to start it, read it, and run a few tests again.
import type { TestRun } from "../../test-run.js";

export interface Runner {
  /** The number of words, from the start of a command, up to where the runner's own arguments begin. 0 if it is not there. */
  readonly startIn: (words: readonly string[]) => number;
  /** Its command, if the project in this folder uses it. */
  readonly find: (cwd: string) => readonly string[] | undefined;
  /** Whether such a file, class or package is one of its. */
  readonly modules: RegExp;
  /** The user's flags that are left out: always, and where Kit chooses the tests. */
  readonly replaced: Flags;
  readonly choosing: Flags;
  /** Its common flags without a value. Any other is taken to have one. */
  readonly switches: readonly string[];
  /** What makes it write `report`, and nothing into the project. */
  readonly reporting: (report: string) => string[];
  /** The arguments that run these tests, and perhaps a few more. None of a test's name can pass for a flag. */
  readonly select: (ids: readonly string[]) => string[];
  /** `scratch` is a folder that is removed afterwards. `isCopy` is for a rerun in a copy of the project. */
  readonly env?: (scratch: string, isCopy: boolean) => Record<string, string>;
  /** For a runner whose report is what it prints: that text as people would have seen it. */
  readonly consoleOf?: (printed: string) => string;
  /** For a report that `readTestRun` alone does not read. */
  readonly read?: (report: string, cwd: string) => Promise<TestRun | undefined>;
}

/** `--name=` takes a value, in its own word or the next. */
export type Flags = readonly string[];

export function withoutFlags(args: readonly string[], flags: Flags): string[] {
  const nameOf = (arg: string): string => arg.split(/[=.]/, 1)[0] as string;
  const takesNext = (arg = ""): boolean => !arg.includes("=") && flags.includes(`${nameOf(arg)}=`);
  return args.filter(
    (arg, i) => !flags.includes(nameOf(arg)) && !flags.includes(`${nameOf(arg)}=`) && !takesNext(args[i - 1]),
  );
}

/** A path that is taken for a flag's value stays, and only makes more tests run. */
export function withoutPaths(args: readonly string[], switches: readonly string[]): string[] {
  const takesNext = (arg = ""): boolean => arg.startsWith("-") && !arg.includes("=") && !switches.includes(arg);
  return args.filter((arg, i) => arg.startsWith("-") || takesNext(args[i - 1]));
}

/** For `startIn`: the first word that is this program, wherever it is installed. */
export function after(program: RegExp, words: readonly string[]): number {
  return words.findIndex((word) => program.test(word.split("/").at(-1) as string)) + 1;
}

/** Past this many characters of names, whole files run. A command line has a limit. */
export const LONGEST_SELECTION = 30_000;

export function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Set(items)];
}

/** The same text as a pattern, in JavaScript, Go and Rust. */
export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s*[\0-\x1f\u2028\u2029]\s*/g, "[\\s\\S]*");
}

/** So that it is no flag, whatever it starts with. */
export function asPath(file: string): string {
  return file.startsWith("/") ? file : `./${file}`;
}
