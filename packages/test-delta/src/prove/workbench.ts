// The copy in which tests run again, with parts of the edit undone.
import { existsSync, lstatSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { describeFileError } from "@tooling/command";
import type { Change } from "../edit/change.js";
import { foldersAbove } from "../edit/project.js";
import type { Watched } from "../listen/protocol.js";
import { jvmToolOf } from "../run/jvm.js";
import { NoEdit, type Repository } from "../run/repository.js";
import { launchesOf } from "../run/rerun-command.js";
import { OUTSIDE_TESTS, type Ran, runOnce, type Setting, type Step } from "../run/run-once.js";
import { distinct } from "../run/selection.js";
import { span } from "../summary/quote-output.js";
import { splitId } from "../test-run.js";
import { confinedTo, OutsideTheCopy } from "./confined-folder.js";
import {
  type Copying,
  copyProject,
  linkInCopy,
  MOST_BYTES_COPIED,
  pythonRootsOf,
  TooLargeToCopy,
} from "./copy-project.js";
import { moverOf } from "./move-step.js";
import { patcherOf } from "./patches.js";
import { undoerOf } from "./undo.js";

export interface Original {
  /** The run with the whole edit, and when it started. */
  readonly first: Ran;
  readonly startedAt: number;
  readonly setting: Setting;
  readonly repository: Repository;
  /** When the time for all runs in the copy is up, by `performance.now()`, and how much it was. */
  readonly deadline: { readonly at: number; readonly ms: number };
  readonly signal: AbortSignal | undefined;
}

/** The time is up, or the user has interrupted. The message says which. */
export class Stopped extends Error {}

/**
 * What runs beside the tests in question: nothing, the rest of their files, or all that the command runs. The last is
 * that in a new copy, without the files that running the edit has written: a test may read what an earlier run left.
 */
export const SCOPES = ["tests", "files", "command", "new-copy"] as const;
export type Scope = (typeof SCOPES)[number];

export interface Workbench {
  /** The copy's root, and its folder in which the tests run. */
  readonly copy: string;
  readonly cwd: string;
  /**
   * Runs these tests with the whole edit. After each runner, `read` gets the folder with its coverage, and its tests.
   */
  readonly cover: (
    ids: readonly string[],
    watched: Watched,
    read: (folder: string, ids: readonly string[]) => void,
  ) => Promise<void>;
  /** Those that differ for these tests, the narrowest first. */
  readonly scopesFor: (ids: readonly string[]) => Scope[];
  readonly rerun: (ids: readonly string[], scope: Scope, undone: ReadonlySet<Change>) => Promise<Ran>;
  /** Whether the last new copy left out any file. */
  readonly lacksLeftovers: () => boolean;
  /** What `git apply` takes to undo these. */
  readonly patchOf: (undone: ReadonlySet<Change>) => Promise<string>;
  /** Why tests may have run the edit even where it was undone. */
  readonly leak: () => string | undefined;
}

const UNFOUND_MODULE = /^No module named '(\w+)'/;
/**
 * Half an edit can hang. Unless a time-out is given, a rerun may take this many times the longest so far, and a bit.
 */
const PATIENCE = { times: 5, extraMs: 10_000 } as const;
/** The first rerun may have to build the copy. If it hangs, the rest of the time is left for the search. */
const SHARE_FOR_FIRST = 1 / 2;

/** As long as the first run, within these. What was recorded by then is used. */
const TIME_FOR_COVERAGE = { leastMs: 15_000, shareOfAll: 1 / 3 } as const;

export async function openWorkbench(original: Original, changes: readonly Change[]): Promise<Workbench> {
  const { first, setting, repository } = original;
  const { scratch } = setting;
  const { root } = repository;
  const aroundCopy = confinedTo(join(scratch.folder, "copy"));
  aroundCopy.makeFolder("");
  const outer = foldersAbove(root).find((folder) => existsSync(`${folder}/node_modules`));
  if (outer !== undefined) aroundCopy.write("node_modules", { link: `${outer}/node_modules` });
  const copy = join(aroundCopy.folder, basename(root));
  const files = [...new Set(changes.map(({ file }) => file))];
  const oldFiles = [...new Set(changes.filter(({ kind }) => kind !== "new").map(({ oldFile }) => oldFile))];
  const copying: Copying = {
    root,
    copy: confinedTo(copy),
    own: [...repository.tracked, ...files, ...oldFiles],
    ignored: await repository.ignored(),
    scratch: scratch.folder,
  };
  const lastBuilt = copyProject(copying);
  const base = confinedTo(join(scratch.folder, "base"));
  await repository.checkOut(oldFiles, base.folder);
  const undo = undoerOf(changes, copying.copy, (file) => {
    const old = base.read(file);
    return old && "link" in old ? { link: linkInCopy(file, old.link, copying) } : old;
  });

  const cwd = join(copy, repository.folder);
  const unfound = first.run.tests.flatMap(({ failure }) => UNFOUND_MODULE.exec(failure?.message ?? "")?.[1] ?? []);
  // The copy must not find a module that the project itself does not.
  const wasOnPath = (folder: string): boolean =>
    !unfound.some((name) => existsSync(join(folder, name)) || existsSync(join(folder, `${name}.py`)));
  const inCopy = moverOf({
    root,
    copy,
    pythonRoots: pythonRootsOf(files, copy).filter(wasOnPath),
    scratch: scratch.folder,
  });

  const editedAt = Math.min(
    ...changes
      .filter(({ kind }) => kind !== "deleted")
      .map(({ file }) => lstatSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? Number.POSITIVE_INFINITY),
  );
  let leak = (await repository.namesItsRoot())
    ? "a file of the project holds its absolute path, which leads out of the copy"
    : undefined;
  const builds = lastBuilt >= original.startedAt;
  if (lastBuilt >= editedAt && !builds)
    leak = "they may run files that were built from the edit, and the command builds nothing";
  const ownFiles = new Set(copying.own);
  let longestMs = first.ms;
  let leastMs = SHARE_FOR_FIRST * original.deadline.ms;

  function scopesFor(ids: readonly string[]): Scope[] {
    const canSelect =
      launchesOf(ids, first.launched) ??
      (!ids.includes(OUTSIDE_TESTS) && first.steps.some(({ words }) => jvmToolOf(words)));
    const hasTitles = ids.some((id) => splitId(id).titles.length > 0);
    return SCOPES.slice(SCOPES.indexOf(!canSelect ? "command" : hasTitles ? "tests" : "files"));
  }

  // A test's title may hold the folder that it runs in.
  const chosen = (ids: readonly string[], scope: Scope): string[] =>
    distinct(ids.map((id) => (scope === "files" ? splitId(id).module : id.replaceAll(root, copy))));

  /** Only the runners, as they were started. */
  function launchSteps(ids: readonly string[], scope: Scope): Step[] | undefined {
    return launchesOf(ids, first.launched)?.map(([{ runner, words, cwd, env }, own]) => {
      const testFiles = runner === "node" ? distinct(own.map((id) => resolve(setting.cwd, splitId(id).module))) : [];
      return { words: [...words, ...testFiles], cwd, env, ids: chosen(own, scope) };
    });
  }

  /** Where the command builds what its runners run, it must start them. */
  function stepsFor(ids: readonly string[], scope: Scope): Step[] {
    if (scope === "command" || scope === "new-copy") return [...first.steps];
    return (!builds && launchSteps(ids, scope)) || first.steps.map((step) => ({ ...step, ids: chosen(ids, scope) }));
  }

  async function runInTime(steps: readonly Step[], own: Setting, timeoutMs: number): Promise<Ran> {
    const { deadline, signal } = original;
    const timeIsUp = new Stopped(`the time was up after ${Math.round(deadline.ms / 1000)} s (--max-time)`);
    const left = deadline.at - performance.now();
    if (left <= 0) throw timeIsUp;
    const ran = await runOnce(steps, { ...own, timeoutMs, endsAt: deadline.at }).catch((error: unknown) => {
      throw signal?.aborted ? new Stopped("the proof was interrupted") : error;
    });
    if (performance.now() >= deadline.at) throw timeIsUp;
    return ran;
  }

  async function rerun(ids: readonly string[], scope: Scope, undone: ReadonlySet<Change>): Promise<Ran> {
    if (scope === "new-copy") copyAfresh();
    undo(undone);
    const timeoutMs = setting.timeoutMs ?? Math.round(Math.max(leastMs, PATIENCE.times * longestMs + PATIENCE.extraMs));
    const report = setting.report && inCopy.path(setting.report);
    const ran = await runInTime(stepsFor(ids, scope).map(inCopy.step), { ...setting, cwd, report }, timeoutMs);
    if (ran.exitCode !== null) longestMs = Math.max(longestMs, ran.ms);
    leastMs = 0;
    const frames = ran.run.tests.flatMap(({ failure }) => failure?.frames ?? []);
    if (frames.some(({ file }) => ownFiles.has(relative(root, resolve(cwd, file)))))
      leak = "they run the project's own files, and not the copy's";
    return {
      ...ran,
      run: { ...ran.run, tests: ran.run.tests.map((test) => ({ ...test, id: test.id.replaceAll(copy, root) })) },
    };
  }
  const cover: Workbench["cover"] = async (ids, watched, read) => {
    const { leastMs, shareOfAll } = TIME_FOR_COVERAGE;
    const endsAt = performance.now() + Math.min(Math.max(first.ms, leastMs), shareOfAll * original.deadline.ms);
    for (const step of launchSteps(ids, "tests") ?? []) {
      const timeoutMs = Math.round(endsAt - performance.now());
      if (timeoutMs <= 0) return;
      await runInTime([{ ...inCopy.step(step), watched }], { ...setting, cwd }, timeoutMs);
      read(setting.listening.reports, step.ids ?? []);
    }
  };
  let lacksLeftovers = false;
  function copyAfresh(): void {
    lacksLeftovers = false;
    copying.copy.remove("");
    copyProject(copying, (writtenAt, isIgnored) => {
      const isLeftover = writtenAt >= (isIgnored ? Math.min(editedAt, original.startedAt) : original.startedAt);
      lacksLeftovers ||= isLeftover;
      return isLeftover;
    });
  }
  const patchOf = patcherOf(changes, repository, base, scratch.folder);
  return { copy, cwd, cover, scopesFor, rerun, patchOf, lacksLeftovers: () => lacksLeftovers, leak: () => leak };
}

/** Why the copy could not be made or used. Any other error is thrown on. */
export function troubleWithCopy(error: unknown): string {
  if (error instanceof TooLargeToCopy) return `it is over ${MOST_BYTES_COPIED / 1e9} GB without its dependencies`;
  if (error instanceof OutsideTheCopy)
    return `a file must be put back under ${span(error.message)}, which is not a folder there`;
  if (error instanceof NoEdit) return error.message;
  if ((error as NodeJS.ErrnoException).syscall === undefined) throw error;
  return describeFileError(error);
}
