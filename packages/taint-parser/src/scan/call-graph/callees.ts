// What each call means: a body, the rules of a library function, or neither.
import { memo } from "../../memo.js";
import type { Definition } from "../../program/outline.js";
import type { Program } from "../../program/program.js";
import type { SourceFile } from "../../program/sources.js";
import { anyBranch } from "../parse/forms.js";
import { nearestOf } from "../parse/names.js";
import type { ParsedProgram, UnknownMacro } from "../parse/read-program.js";
import { type Body, type Call, type Expression, nameOf, type Statement, type Variable } from "../parse/syntax.js";
import { isShouted } from "../parse/tokens.js";
import { UNKNOWN } from "../parse/types.js";
import type { CallRules, Rules } from "../rules/compile-rules.js";
import { type FindFunctions, findPointerTargets } from "./pointers.js";

export interface Callee {
  readonly name: string;
  readonly body?: Body;
  readonly rules?: CallRules;
  /** It has a definition that could not be read. */
  readonly isUnread?: boolean;
}

export interface Callees {
  /** Those of the program, and one with no name for each set of functions that a call may mean. */
  readonly bodies: readonly Body[];
  readonly of: ReadonlyMap<Call, Callee>;
  /** The calls of what is named like a macro, and is defined nowhere. */
  readonly unknownMacros: readonly UnknownMacro[];
}

export function findCallees(program: Program, parsed: ParsedProgram, rules: Rules): Callees {
  const sources = new Map(program.files.map((source) => [source.file, source]));
  const found = new Map<string, Map<string, Definition[]>>();
  // A folder may hold several programs, each with its own function of that name.
  const find: FindFunctions = (callee, file) =>
    memo(
      memo(found, file, () => new Map<string, Definition[]>()),
      callee,
      () => {
        const all = program.resolve(sources.get(file) as SourceFile, { callee }).flat();
        return nearestOf(
          all.filter(({ kind }) => kind === "function"),
          file,
          ({ source }) => source.file,
        );
      },
    );
  const targetsOf = findPointerTargets(parsed, find, (name) => rules.forCall(name, true) !== undefined);
  const bodies = [...parsed.bodies.values()];
  const of = new Map<Call, Callee>();
  const choices = new Map<readonly Definition[], Body[]>();

  function bodyFor(definitions: readonly Definition[]): Body | undefined {
    return memo(choices, definitions, () => {
      const readable = definitions.flatMap((definition) => parsed.bodies.get(definition) ?? []);
      if (readable.length < 2) return readable;
      const choice = choiceAmong(readable, of);
      bodies.push(choice);
      return [choice];
    })[0];
  }

  function calleeOf({ callee }: Call, file: string): Callee {
    const name = nameOf(callee) ?? "a pointer";
    const targets = callee.kind === "function" ? find(name, file) : targetsOf(callee);
    // Where a hook may be a library's function or the program's own, those do the same job.
    const [library, other] = targets.filter((each) => typeof each === "string");
    if (library !== undefined && other === undefined) return { name: library, rules: rules.forCall(library) };
    const definitions = library === undefined ? (targets as readonly Definition[]) : [];
    const known = callee.kind === "function" ? rules.forCall(name, definitions.length > 0) : undefined;
    // A library's function is known better by its rules than by its body. A `static` one only shares its name.
    const isLibrary = known && !known.isOwn && definitions.every(({ linkage }) => linkage !== "internal");
    const body = isLibrary ? undefined : bodyFor(definitions);
    return { name, body, rules: body && !known?.isOwn ? undefined : known, isUnread: definitions.length > 0 && !body };
  }

  for (const { calls, source } of parsed.bodies.values())
    for (const call of calls) of.set(call, calleeOf(call, source.file));
  const unknownMacros = [...parsed.bodies.values()].flatMap(({ calls, source: { file } }) =>
    calls.flatMap((call) => {
      const { name, body, rules: known, isUnread } = of.get(call) as Callee;
      return isShouted(name) && !body && !known && !isUnread ? { name, file, line: call.line } : [];
    }),
  );
  return { bodies, of, unknownMacros };
}

/** A function that calls any one of these. It is summed up once, however many calls go through the same table. */
function choiceAmong(targets: readonly Body[], callees: Map<Call, Callee>): Body {
  const [{ source, line }] = targets as [Body];
  const variableOf = (storage: Variable["storage"]): Variable => ({
    name: "",
    type: UNKNOWN,
    typeName: "",
    storage,
    isConst: false,
  });
  const use = (variable: Variable): Expression => ({
    kind: "variable",
    variable,
    version: 0,
    type: variable.type,
    line,
  });
  const count = targets.reduce((most, { parameters }) => Math.max(most, parameters.length), 0);
  const parameters = Array.from({ length: count }, () => variableOf("parameter"));
  const result = variableOf("local");
  const calls = targets.map((body, index): Call => {
    const callee: Expression = { kind: "function", name: body.name, type: UNKNOWN, line };
    const call: Call = { kind: "call", callee, args: parameters.map(use), id: index + 1, type: UNKNOWN, line };
    callees.set(call, { name: body.name, body });
    return call;
  });
  const ways = calls.map((value): Statement[] => [
    { kind: "do", expression: { kind: "assign", target: use(result), value, type: UNKNOWN, line } },
  ]);
  const branches = ways.slice(1).map((body) => ({ condition: anyBranch(line), body }));
  const statements: Statement[] = [{ kind: "if", branches, otherwise: ways[0] ?? [] }];
  return { name: "", source, line, parameters, result, statements, calls, assignments: [] };
}
