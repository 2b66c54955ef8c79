// How surely running one definition runs another, judged by the names that each mentions. 1 is the same definition.
import { append } from "../append.js";
import { languageOf } from "./code-lines.js";
import { importsOf, withImports } from "./imports.js";
import type { Definition } from "./outline.js";
import { type Project, remembered, stemOf } from "./project.js";

export interface Reach {
  /** The files that this one imports, directly or not, and itself. */
  readonly importedBy: (file: string) => ReadonlySet<string>;
  /** Gives, for any definition, the chance that it leads to each of these groups of definitions, by the group's index. */
  readonly towards: (groups: readonly (readonly Definition[])[]) => (from: Definition) => ReadonlyMap<number, number>;
  /** The definitions that a name or a `.property` may mean in a file, each with its chance. */
  readonly meaningsOf: (name: string, file: string) => readonly Link[];
}

export type Link = readonly [definition: Definition, chance: number];

/** The chance that one step is taken. */
const STEP = { mention: 0.7, inner: 0.3, implicit: 0.8, ownFile: 0.05 } as const;
/** Methods that run without being named. */
const IMPLICIT = /^(?:constructor|__\w+__)$/;
/** What mentions more definitions than this is a table of them, and runs few. */
const FEW_MENTIONS = 4;
const FAINTEST = 0.01;
/** A name with more definitions than this points nowhere. */
const MOST_MEANINGS = 50;
const RENAMED = /(?<![\w$])([\w$]+) as ([\w$]+)/g;
const DEFAULT_IMPORT = /(?:import |default as |(?:const|var|let) )([\w$]+)(?: ?\}? from | = require\()['"](\.[^'"]*)/g;
const DEFAULT_EXPORT = /^(?:export default |module\.exports = )(?:([\w$]+);?$)?/;

/** Over the given files and all that they import. */
export function reachAmong(start: readonly string[], project: Project): Reach {
  const importedBy = remembered((file) => withImports([file], project));
  const outlines = [...withImports(start, project)].map(project.outline);

  const named = new Map<string, Definition[]>();
  const aliases = new Map<string, string[]>();
  for (const { file, definitions, lines, owners } of outlines) {
    for (const definition of definitions) if (definition.name) append(named, definition.name, definition);
    const code = lines.join("\n");
    for (const [, name = "", alias = ""] of code.matchAll(RENAMED)) append(aliases, alias, name);
    for (const [, alias = "", path = ""] of code.matchAll(DEFAULT_IMPORT))
      append(aliases, alias, `default ${stemOf(path)}`);
    const exported = lines.findIndex((line) => DEFAULT_EXPORT.test(line));
    const name = DEFAULT_EXPORT.exec(lines[exported] ?? "")?.[1];
    const byDefault = definitions.find((each) => each.name === name) ?? owners[exported];
    if (byDefault) append(named, `default ${stemOf(file)}`, byDefault);
  }
  const definitionsOf = remembered((name) => [
    ...new Set([name, ...(aliases.get(name) ?? [])].flatMap((each) => named.get(each) ?? [])),
  ]);

  function meaningsOf(name: string, file: string): Link[] {
    const isProperty = name.startsWith(".");
    const all = definitionsOf(isProperty ? name.slice(1) : name);
    const meant = isProperty || all.length === 0 ? all : inScope(all, name, file);
    return meant.length > MOST_MEANINGS ? [] : meant.map((each) => [each, 1 / Math.sqrt(meant.length)]);
  }
  /** The nearest are meant: those of the file itself, or else those that it imports. */
  function inScope(all: readonly Definition[], name: string, file: string): readonly Definition[] {
    const own = all.filter((each) => each.file === file);
    if (own.length > 0) return own;
    // JavaScript names all that it imports, so any other name is a variable.
    if (languageOf(file) === "javascript" && !project.outline(file).definitions[0].uses.has(name)) return [];
    const outermost = all.filter(({ parent }) => !parent);
    const imported = outermost.filter((each) => importsOf(file, project).has(each.file));
    return imported.length > 0 ? imported : outermost;
  }

  const used = new Map<Definition, Link[]>();
  const users = new Map<Definition, Link[]>();
  function link(user: Definition, definition: Definition, chance: number): void {
    append(used, user, [definition, chance]);
    append(users, definition, [user, chance]);
  }
  for (const { file, definitions } of outlines) {
    const meaningsHere = remembered((name) => meaningsOf(name, file));
    const [top] = definitions;
    for (const user of definitions) {
      const mentioned = [...user.uses].filter((name) => name !== user.name && meaningsHere(name).length > 0);
      const step = STEP.mention * Math.min(1, Math.sqrt(FEW_MENTIONS / mentioned.length));
      for (const name of mentioned) for (const [meant, chance] of meaningsHere(name)) link(user, meant, chance * step);
      if (user.parent) link(user.parent, user, IMPLICIT.test(user.name) ? STEP.implicit : STEP.inner);
      else if (user !== top) link(user, top, STEP.ownFile);
    }
  }

  // One search from each test, and not one from each changed definition, so that time grows with the edit's size alone.
  const towards: Reach["towards"] = (groups) => {
    const groupsOf = new Map<Definition, number[]>();
    for (const [at, group] of groups.entries()) for (const definition of group) append(groupsOf, definition, at);
    const toNearest = likeliestWays([...groupsOf.keys()], users, () => 1);
    return remembered((from: Definition) => {
      const chances = new Map<number, number>();
      for (const [reached, chance] of likeliestWays([from], used, (next) => toNearest.get(next) ?? 0))
        for (const at of groupsOf.get(reached) ?? []) chances.set(at, Math.max(chance, chances.get(at) ?? 0));
      return chances;
    });
  };
  return { importedBy, towards, meaningsOf };
}

/** The best chance of getting from a start to each definition. `onward` is the most that the rest of a way can keep of it. */
function likeliestWays(
  starts: readonly Definition[],
  links: ReadonlyMap<Definition, readonly Link[]>,
  onward: (definition: Definition) => number,
): Map<Definition, number> {
  const chances = new Map(starts.map((start) => [start, 1]));
  const waiting = new Set(starts);
  for (const reached of waiting) {
    waiting.delete(reached);
    const soFar = chances.get(reached) as number;
    for (const [next, step] of links.get(reached) ?? []) {
      const chance = soFar * step;
      if (chance <= FAINTEST || chance <= (chances.get(next) ?? 0) || chance * onward(next) <= FAINTEST) continue;
      chances.set(next, chance);
      waiting.add(next);
    }
  }
  return chances;
}
