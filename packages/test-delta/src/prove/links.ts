// Which changes cannot be undone without which others.

import { append } from "../append.js";
import type { Described } from "../edit/describe-change.js";
import { foldersAbove, remembered } from "../edit/project.js";

export interface Links {
  /** A change, and all that must be undone with it. */
  readonly needs: (change: number) => readonly number[];
  /** A change, with only those that stand where its file must go. */
  readonly alone: (change: number) => readonly number[];
  /** All changes of its file. It is the same list for each of them. */
  readonly inFileOf: (change: number) => readonly number[];
  /** Whether all that it does is follow a name that the edit changed. */
  readonly onlyRenames: (change: number) => boolean;
}

/** Undoing a new name's definition takes its uses along. Undoing the end of an old name's use brings its definition back. */
export function linksAmong(changes: readonly Described[], candidates: ReadonlySet<number>): Links {
  const newUses = new Map<string, number[]>();
  const oldDefinitions = new Map<string, number[]>();
  for (const at of candidates) {
    const { brought, taken, defined } = changes[at] as Described;
    for (const name of brought) append(newUses, name, at);
    for (const name of taken) if (defined.has(name)) append(oldDefinitions, name, at);
  }
  const inTheWay = obstaclesAmong(changes, candidates);
  const direct = remembered((at: number): Set<number> => {
    const { brought, taken, defines } = changes[at] as Described;
    return new Set([
      ...inTheWay(at),
      ...[...brought]
        .filter((name) => defines.has(name))
        .flatMap((name) => (newUses.get(name) ?? []).filter((user) => sees(user, at, name))),
      ...[...taken].flatMap((name) => (oldDefinitions.get(name) ?? []).filter((owner) => sees(at, owner, name))),
    ]);
  });
  /** An import gives a name only to its own file. */
  function sees(user: number, owner: number, name: string): boolean {
    const { change, imports } = changes[owner] as Described;
    return !imports.has(name) || change.file === changes[user]?.change.file;
  }
  const known = new Map<number, readonly number[]>();
  function needs(at: number): readonly number[] {
    const found = new Set<number>();
    const waiting = new Set([at]);
    for (const each of known.has(at) ? [] : waiting) {
      if (found.has(each)) continue;
      // What is known of a change is all that it leads to.
      for (const needed of known.get(each) ?? [each]) found.add(needed);
      if (!known.has(each)) for (const next of direct(each)) waiting.add(next);
    }
    if (!known.has(at)) known.set(at, [...found]);
    return known.get(at) as readonly number[];
  }

  const moved = new Set(
    changes.flatMap(({ brought, taken, defines, defined }) =>
      [...brought, ...taken].filter((name) => defines.has(name) || defined.has(name)),
    ),
  );
  const shapeOf = (lines: readonly string[]): string =>
    lines.join("\n").replace(/[\w$]+/g, (name) => (moved.has(name) ? "_" : name));
  function onlyRenames(at: number): boolean {
    const { kind, added, removed } = (changes[at] as Described).change;
    return kind === "renamed" || (kind === "lines" && shapeOf(added) === shapeOf(removed));
  }
  const fileOf = (at: number): string => (changes[at] as Described).change.file;
  const byFile = new Map<string, number[]>();
  for (const at of candidates) append(byFile, fileOf(at), at);
  return {
    needs,
    alone: (at) => [at, ...inTheWay(at)],
    inFileOf: (at) => byFile.get(fileOf(at)) ?? [],
    onlyRenames,
  };
}

/** For a change that took a file away: those that put something in its place, or in that of a folder above it. */
function obstaclesAmong(changes: readonly Described[], candidates: ReadonlySet<number>): (at: number) => number[] {
  const addedAt = new Map<string, number[]>();
  const addedUnder = new Map<string, number[]>();
  for (const at of candidates) {
    const { kind, file } = (changes[at] as Described).change;
    if (kind !== "new" && kind !== "renamed") continue;
    append(addedAt, file, at);
    for (const folder of foldersAbove(file)) append(addedUnder, folder, at);
  }
  return (at) => {
    const { kind, oldFile } = (changes[at] as Described).change;
    if (kind !== "deleted" && kind !== "renamed") return [];
    const inItsPath = [oldFile, ...foldersAbove(oldFile)].flatMap((path) => addedAt.get(path) ?? []);
    return [...inItsPath, ...(addedUnder.get(oldFile) ?? [])];
  };
}
