// The copy in which tests run again, with parts of the edit undone.
import { existsSync, lstatSync } from "node:fs";
import { basename, delimiter, join, relative, resolve } from "node:path";
import { isInside } from "@tooling/command";
import type { Change } from "../edit/change.js";
import { foldersAbove } from "../edit/project.js";
import type { Repository } from "../run/repository.js";
import { type Ran, runOnce, type Setting } from "../run/run-once.js";
import type { Scratch } from "../run/scratch.js";
import { canSelect, type TestCommand } from "../run/test-command.js";
import { confinedTo } from "./confined-folder.js";
import { type Copying, copyProject, linkInCopy, pythonRootsOf } from "./copy-project.js";
import { undoerOf } from "./undo.js";

export interface Original {
  readonly command: TestCommand;
  readonly setting: Setting;
  readonly scratch: Scratch;
  readonly repository: Repository;
  /** The tests that the run with the whole edit was given, when it started, and how long it took. */
  readonly tests: readonly string[] | undefined;
  readonly startedAt: number;
  readonly firstMs: number;
}

export interface Workbench {
  readonly rerun: (ids: readonly string[], undone: ReadonlySet<Change>) => Promise<Ran>;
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
  const { command, setting, scratch, repository } = original;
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

  /** A path into the project becomes one into the copy, in an argument or a variable. */
  const moved = (text: string): string =>
    text
      .split(root)
      .reduce(
        (before, after) => before + (/^(?:$|[/:])/.test(after) && /(?:^|[=:\s])$/.test(before) ? copy : root) + after,
      );
  const movedAll = <Env extends NodeJS.ProcessEnv>(env: Env): Env =>
    Object.fromEntries(Object.entries(env).map(([name, value = ""]) => [name, moved(value)])) as Env;
  /** A relative path out of the project would lead nowhere from the copy. */
  const movedWord = (word: string): string =>
    word.startsWith("../") && !isInside(root, resolve(setting.cwd, word)) ? resolve(setting.cwd, word) : moved(word);
  const inCopy: TestCommand = {
    ...command,
    before: command.before.map(({ words, env }) => ({ words: words.map(movedWord), env: movedAll(env) })),
    env: movedAll(command.env),
    start: command.start.map(movedWord),
    args: command.args.map(movedWord),
    report: command.report && moved(command.report),
  };
  const env = movedAll(setting.env);
  env.PYTHONPATH = [...pythonRootsOf(files, copy), env.PYTHONPATH].filter(Boolean).join(delimiter);
  const cwd = join(copy, repository.folder);

  const editedAt = Math.min(
    ...changes
      .filter(({ kind }) => kind !== "deleted")
      .map(({ file }) => lstatSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? Number.POSITIVE_INFINITY),
  );
  let leak = (await repository.namesItsRoot())
    ? "a file of the project holds its absolute path, which leads out of the copy"
    : undefined;
  if (lastBuilt >= editedAt && command.before.length === 0)
    leak = "they may run files that were built from the edit, and the command builds nothing";
  let longestMs = original.firstMs;
  let extraMs: number = PATIENCE.forFirstMs;

  async function rerun(ids: readonly string[] | undefined, undone: ReadonlySet<Change>): Promise<Ran> {
    undo(undone);
    const timeoutMs = setting.timeoutMs ?? Math.round(PATIENCE.times * longestMs + extraMs);
    // A test's title may hold the folder that it runs in.
    const chosen = ids && canSelect(command, ids) ? ids.map((id) => id.replaceAll(root, copy)) : undefined;
    const ran = await runOnce(inCopy, chosen, { cwd, env, isCopy: true, timeoutMs }, scratch);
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
    return { ran: await rerun(original.tests, undone), isComplete };
  }
  return { rerun, rerunAfresh, leak: () => leak };
}
