// The copy in which tests run again, with parts of the edit undone.
import { existsSync, lstatSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import type { Change } from "../edit/change.js";
import { foldersAbove } from "../edit/project.js";
import { jvmToolOf } from "../run/jvm.js";
import type { Repository } from "../run/repository.js";
import { launchesOf } from "../run/rerun-command.js";
import { OUTSIDE_TESTS, type Ran, runOnce, type Setting, type Step } from "../run/run-once.js";
import { distinct } from "../run/selection.js";
import { splitId } from "../test-run.js";
import { confinedTo } from "./confined-folder.js";
import { type Copying, copyProject, linkInCopy, pythonRootsOf } from "./copy-project.js";
import { moverOf } from "./move-step.js";
import { undoerOf } from "./undo.js";

export interface Original {
  /** The run with the whole edit, and when it started. */
  readonly first: Ran;
  readonly startedAt: number;
  readonly setting: Setting;
  readonly repository: Repository;
}

/** What runs beside the tests in question: nothing, the rest of their files, or all that the command runs. */
export type Scope = "tests" | "files" | "command";

export interface Workbench {
  /** Those that differ for these tests, the narrowest first. */
  readonly scopesFor: (ids: readonly string[]) => Scope[];
  readonly rerun: (ids: readonly string[], scope: Scope, undone: ReadonlySet<Change>) => Promise<Ran>;
  /**
   * The first run once more, in a new copy without the files that were written by running the edit. A test may need
   * one that runs before it, or read what a failing run left. `isComplete` says that there were no such files.
   */
  readonly rerunAfresh: (undone: ReadonlySet<Change>) => Promise<{ ran: Ran; isComplete: boolean }>;
  /** Why tests may have run the edit even where it was undone. */
  readonly leak: () => string | undefined;
}

/** Half an edit can hang. Unless a time-out is given, a rerun may take this many times the longest so far, and a bit. */
const PATIENCE = { times: 5, extraMs: 10_000, forFirstMs: 600_000 } as const;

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
  const inCopy = moverOf({ root, copy, pythonRoots: pythonRootsOf(files, copy), scratch: scratch.folder });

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
  let longestMs = first.ms;
  let extraMs: number = PATIENCE.forFirstMs;

  function scopesFor(ids: readonly string[]): Scope[] {
    const canSelect =
      launchesOf(ids, first.heard) ??
      (!ids.includes(OUTSIDE_TESTS) && first.steps.some(({ words }) => jvmToolOf(words)));
    if (!canSelect) return ["command"];
    return ids.some((id) => splitId(id).titles.length > 0) ? ["tests", "files", "command"] : ["files", "command"];
  }

  /** Only the runners, as they were started. Where the command builds what they run, it must start them. */
  function stepsFor(ids: readonly string[], scope: Scope): Step[] {
    // A test's title may hold the folder that it runs in.
    const chosen = (own: readonly string[]): string[] =>
      distinct(own.map((id) => (scope === "files" ? splitId(id).module : id.replaceAll(root, copy))));
    if (scope === "command") return [...first.steps];
    const launches = builds ? undefined : launchesOf(ids, first.heard);
    if (!launches) return first.steps.map((step) => ({ ...step, ids: chosen(ids) }));
    return launches.map(([{ runner, words, cwd, env }, own]) => {
      const testFiles = runner === "node" ? distinct(own.map((id) => resolve(setting.cwd, splitId(id).module))) : [];
      return { words: [...words, ...testFiles], cwd, env, ids: chosen(own) };
    });
  }

  async function rerun(ids: readonly string[], scope: Scope, undone: ReadonlySet<Change>): Promise<Ran> {
    undo(undone);
    const timeoutMs = setting.timeoutMs ?? Math.round(PATIENCE.times * longestMs + extraMs);
    const report = setting.report && inCopy.path(setting.report);
    const ran = await runOnce(stepsFor(ids, scope).map(inCopy.step), { ...setting, cwd, report, timeoutMs });
    if (ran.exitCode !== null) longestMs = Math.max(longestMs, ran.ms);
    extraMs = PATIENCE.extraMs;
    const frames = ran.run.tests.flatMap(({ failure }) => failure?.frames ?? []);
    if (frames.some(({ file }) => files.includes(relative(root, resolve(cwd, file)))))
      leak = "they run the project's own files, and not the copy's";
    return {
      ...ran,
      run: { ...ran.run, tests: ran.run.tests.map((test) => ({ ...test, id: test.id.replaceAll(copy, root) })) },
    };
  }
  async function rerunAfresh(undone: ReadonlySet<Change>): ReturnType<Workbench["rerunAfresh"]> {
    let isComplete = true;
    copying.copy.remove("");
    copyProject(copying, (writtenAt, isIgnored) => {
      const isLeftover = writtenAt >= (isIgnored ? Math.min(editedAt, original.startedAt) : original.startedAt);
      if (isLeftover) isComplete = false;
      return isLeftover;
    });
    return { ran: await rerun([], "command", undone), isComplete };
  }
  return { scopesFor, rerun, rerunAfresh, leak: () => leak };
}
