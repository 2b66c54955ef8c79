// Which functions a function pointer may hold, whatever the order of the statements.
import { memo } from "../../memo.js";
import type { Definition } from "../../program/outline.js";
import { extentOf } from "../parse/layout.js";
import type { ParsedProgram } from "../parse/read-program.js";
import { constantOf, type Expression, type Variable, withoutCasts } from "../parse/syntax.js";

/** A variable, or the key of a field in any struct of its type. */
type Holder = Variable | string;

/** A function of the program, or the name of one that the rules know. */
export type Target = Definition | string;

/** The definitions that a name means in a file. */
export type FindFunctions = (name: string, file: string) => readonly Definition[];

export function findPointerTargets(
  { bodies, initialised }: ParsedProgram,
  findOwn: FindFunctions,
  hasRule: (name: string) => boolean,
): (pointer: Expression) => readonly Target[] {
  const find = (name: string, file: string): readonly Target[] =>
    hasRule(name) && findOwn(name, file).length === 0 ? [name] : findOwn(name, file);
  const held = new Map<Holder, Set<Target>>();
  const copiedTo = new Map<Holder, Set<Holder>>();
  /** For a table that is `const`: the functions that it has in each field. */
  const tables = new Map<Variable, Map<string, Set<Target>>>();
  const pending: [Holder, Target][] = [];

  function hold(holder: Holder, definition: Target): void {
    const known = memo(held, holder, () => new Set<Target>());
    if (!known.has(definition)) pending.push([holder, definition]);
    known.add(definition);
  }

  function assign(to: Holder, written: Expression, file: string, table?: Variable): void {
    const value = withoutCasts(written);
    const name = functionNamedBy(value);
    if (name !== undefined && (value.kind === "function" || hasRule(name))) {
      for (const definition of find(name, file)) {
        hold(to, definition);
        if (!table || typeof to !== "string") continue;
        const fields = memo(tables, table, () => new Map<string, Set<Target>>());
        memo(fields, to, () => new Set<Target>()).add(definition);
      }
    } else if (value.kind === "list")
      for (const item of value.items) assign(item.key === "[]" ? to : item.key, item.value, file, table);
    else if (value.kind === "choice") for (const each of [value.yes, value.no]) assign(to, each, file);
    else if (value.kind === "call") {
      for (const definition of value.callee.kind === "function" ? findOwn(value.callee.name, file) : [])
        copy(bodies.get(definition)?.result, to);
    } else if (value.type.kind !== "number") copy(holderOf(value), to);
  }

  function copy(from: Holder | undefined, to: Holder): void {
    if (from) memo(copiedTo, from, () => new Set<Holder>()).add(to);
  }

  for (const [variable, file] of initialised)
    assign(variable, variable.initial as Expression, file, variable.isConst ? variable : undefined);
  for (const { assignments, calls, source } of bodies.values()) {
    for (const { target, value } of assignments) {
      const holder = holderOf(target);
      if (holder) assign(holder, value, source.file);
    }
    for (const { callee, args } of calls)
      for (const definition of callee.kind === "function" ? findOwn(callee.name, source.file) : [])
        for (const [index, parameter] of bodies.get(definition)?.parameters.entries() ?? [])
          if (args[index]) assign(parameter, args[index], source.file);
  }
  for (const [holder, definition] of pending) for (const to of copiedTo.get(holder) ?? []) hold(to, definition);

  const lists = new Map<Set<Target>, Target[]>();
  return (pointer) => {
    for (let table = rootOf(pointer); table; table = table.twin) {
      const first = initialValueOf(pointer, table);
      const name = first && functionNamedBy(withoutCasts(first));
      if (name !== undefined && hasRule(name)) return [name];
    }
    const [holder, root] = [holderOf(pointer), rootOf(pointer)];
    const inTable = root && typeof holder === "string" ? tables.get(root)?.get(holder) : undefined;
    // A table whose struct is not known holds its functions itself.
    const found = inTable ?? (holder && held.get(holder)) ?? (root && held.get(root));
    return found ? memo(lists, found, () => [...found]) : [];
  };
}

/** A function that no file declares is read as a global of no known type. */
function functionNamedBy(value: Expression): string | undefined {
  if (value.kind === "function") return value.name;
  return value.kind === "variable" && value.variable.storage === "global" && value.type.kind === "unknown"
    ? value.variable.name
    : undefined;
}

/** Of `table[3].run`, where the table is a global. */
function initialValueOf(expression: Expression, table: Variable): Expression | undefined {
  const inner = withoutCasts(expression);
  if (inner.kind === "variable") return table.initial;
  if (inner.kind !== "field" && inner.kind !== "element") return undefined;
  const outer = initialValueOf(inner.kind === "field" ? inner.of : inner.pointer, table);
  const offset = inner.kind === "field" ? inner.offset : (constantOf(inner.index) ?? Number.NaN) * extentOf(inner.type);
  return outer?.kind === "list" ? outer.placed.find((item) => item.offset === offset)?.value : undefined;
}

function holderOf(expression: Expression): Holder | undefined {
  const inner = withoutCasts(expression);
  if (inner.kind === "variable") return inner.variable;
  if (inner.kind === "field") return inner.key;
  if (inner.kind === "address") return holderOf(inner.of);
  return inner.kind === "element" ? holderOf(inner.pointer) : undefined;
}

function rootOf(expression: Expression): Variable | undefined {
  const inner = withoutCasts(expression);
  if (inner.kind === "field") return rootOf(inner.of);
  if (inner.kind === "element") return rootOf(inner.pointer);
  return inner.kind === "variable" ? inner.variable : undefined;
}
