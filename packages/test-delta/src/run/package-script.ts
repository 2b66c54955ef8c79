// What `npm test` would run, as commands that need no shell.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type ParseEntry, parse } from "shell-quote";
import { globSync } from "tinyglobby";

interface Manifest {
  readonly scripts?: Readonly<Record<string, string>>;
  readonly dependencies?: object;
  readonly devDependencies?: object;
}

export interface Step {
  readonly words: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** A linter or the like, which Kit does not run. */
  readonly isCheck?: true;
}

const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn)$/;
const SETTING = /^(\w+)=(.*)$/s;
/** A script that does not run the tests, and that they do not need. */
const CHECK = /lint|prettier|biome|format|type-?check|:types\b|--noEmit|^(?:xo|standard|tsd)\b/i;
/** As in `npm run lint`. */
const WORDS_THAT_NAME = 3;
const DEEPEST_SCRIPT = 5;

export function manifestIn(cwd: string): Manifest | undefined {
  try {
    return JSON.parse(readFileSync(join(cwd, "package.json"), "utf8").trimStart()) ?? undefined;
  } catch {
    return undefined;
  }
}

/** A command as its steps: itself or, for `npm test` and the like, those of the script. None if that takes a shell. */
export function stepsOf(step: Step, cwd: string, depth = 0): Step[] | undefined {
  const [program = "", ...rest] = step.words;
  const [name = "", ...extra] = rest.filter((word, i) => word !== "--" && (i > 0 || word !== "run"));
  const scripts = PACKAGE_MANAGER.test(program) && depth < DEEPEST_SCRIPT ? manifestIn(cwd)?.scripts : undefined;
  if (typeof scripts?.[name] !== "string") return [step];
  const lists = [
    listsOf(scripts[`pre${name}`], cwd),
    listsOf(scripts[name], cwd),
    listsOf(scripts[`post${name}`], cwd),
  ];
  lists[1]?.at(-1)?.push(...extra);
  const steps = lists
    .flat()
    .flatMap(
      (words): (Step | undefined)[] | undefined =>
        words &&
        (isCheck(words) ? [{ words, env: {}, isCheck: true }] : stepsOf(stepOf(words, step.env), cwd, depth + 1)),
    );
  return steps.includes(undefined) ? undefined : (steps as Step[]);
}

/** The words of each command that `&&` joins. */
function listsOf(script: unknown, cwd: string): string[][] | undefined {
  if (typeof script !== "string" || !script.trim()) return [];
  const lists: string[][] = [[]];
  for (const entry of parse(script, process.env)) {
    const words = wordsOf(entry, cwd);
    if (words) lists.at(-1)?.push(...words);
    else if (typeof entry === "object" && "op" in entry && entry.op === "&&") lists.push([]);
    else return undefined;
  }
  return lists;
}

/** By the program or script that it starts, and not by a test file's name. */
function isCheck(words: readonly string[]): boolean {
  return CHECK.test(
    words
      .filter((word) => /^(?:\w[\w:-]*|--noEmit)$/.test(word))
      .slice(0, WORDS_THAT_NAME)
      .join(" "),
  );
}

function wordsOf(entry: ParseEntry, cwd: string): string[] | undefined {
  if (typeof entry === "string") return entry.includes("`") ? undefined : [entry];
  if ("comment" in entry) return [];
  if (entry.op !== "glob") return undefined;
  const files = globSync(entry.pattern, { cwd, expandDirectories: false, ignore: ["**/node_modules"] });
  return files.length > 0 ? files.sort() : [entry.pattern];
}

function stepOf(all: readonly string[], outer: Step["env"]): Step {
  const start = all.findIndex((word) => !SETTING.test(word) && word !== "cross-env");
  const settings = all.slice(0, Math.max(0, start)).map((word) => SETTING.exec(word)?.slice(1));
  return {
    words: all.slice(start),
    env: { ...outer, ...Object.fromEntries(settings.filter((pair) => pair !== undefined)) },
  };
}
