// Turns rule data into the questions that the analysis asks of it.
import { fail, ok, type Result } from "@kit/core";
import { memo } from "../../memo.js";
import type { Call } from "../parse/syntax.js";
import { C } from "./c.js";
import { LIBC } from "./libc.js";
import { OPTEE } from "./optee.js";
import {
  type CallSource,
  type ParameterSource,
  type Propagator,
  ruleDataShape,
  type Sanitizer,
  type SinkRule,
  type TraceRules,
} from "./rule-data.js";

export type RulesOption = "optee" | "c" | TraceRules;

export const isBuiltIn = (name: string): name is "optee" | "c" => name === "optee" || name === "c";

/** All that the rules say of one function. */
export interface CallRules {
  readonly sources: CallSource[];
  readonly sinks: SinkRule[];
  readonly sanitizers: Sanitizer[];
  readonly propagators: Propagator[];
  exits?: boolean;
  asserts?: boolean;
  isUnfollowed?: boolean;
  isHarmless?: boolean;
  /** The user named it, so the rule holds even when the program defines the function. */
  isOwn?: boolean;
}

export interface Rules {
  readonly reports: NonNullable<TraceRules["reports"]>;
  /** Of all that can be reported. */
  readonly names: readonly string[];
  readonly parameters: readonly ParameterSource[];
  /** What the user gave. */
  readonly own: TraceRules;
  isEntry(name: string): boolean;
  /** What a global of that name points to, if that is untrusted. */
  heldBy(variable: string): "data" | "strings" | undefined;
  /** `exactly`: not by a `*`. */
  forCall(name: string, exactly?: boolean): CallRules | undefined;
  constantOf(name: string): number | undefined;
  /** Whether a constant that is not defined is an error code, and so not zero. */
  isFailure(name: string): boolean;
  isSecret(name: string): boolean;
  /** Whether a number of that name is a size, a count or a status, and so tells no secret. */
  isMeasure(name: string): boolean;
  /** Whether a literal of that name is known to be no secret. */
  isPublic(name: string): boolean;
  isCipher(name: string): boolean;
  isAllocator(name: string): boolean;
}

export function matches(patterns: string | readonly string[], name: string): boolean {
  return [patterns].flat().some((each) => (each.endsWith("*") ? name.startsWith(each.slice(0, -1)) : each === name));
}

export function failurePattern(names: readonly string[]): RegExp {
  const choices = names.map((each) => each.replace(/[^\w*]/g, "").replaceAll("*", ".*"));
  return new RegExp(`^(?:${choices.join("|")})$`);
}

export function hasFlag({ args }: Call, flags: string | readonly string[]): boolean {
  return args.some((arg) => arg.kind === "constant" && arg.name?.split("|").some((name) => matches(flags, name)));
}

export function compileRules(option: RulesOption): Result<Rules, "invalid-rules"> {
  const { data: own, error } = ruleDataShape.safeParse(typeof option === "string" ? { extends: option } : option);
  if (!own) {
    const { message = "", path = [] } = error?.issues[0] ?? {};
    const problem = typeof option === "string" ? 'give "optee", "c" or rules of your own' : message;
    const remedy =
      path.length > 0
        ? `Correct ${path.join(".")}.`
        : `Use only the keys ${Object.keys(ruleDataShape.shape).join(", ")}.`;
    return fail({
      code: "invalid-rules",
      severity: "error",
      message: `Cannot use these rules: ${problem}.${typeof option === "string" ? "" : ` ${remedy}`}`,
      ...(typeof option !== "string" && { path: path as (string | number)[] }),
    });
  }
  // The C library moves data whatever the rules are. Its sinks come with the built-in ones.
  const base = own.extends ? [LIBC, own.extends === "c" ? C : OPTEE] : [{ ...LIBC, sinks: [] }];
  const sets = [...base, own];
  const reports = Object.assign({}, ...sets.map((set) => set.reports)) as Rules["reports"];
  const unnamed = own.sinks?.findIndex(({ rule, use = "text" }) => !rule && !defaultRuleOf(use, reports)) ?? -1;
  if (unnamed >= 0)
    return fail({
      code: "invalid-rules",
      severity: "error",
      message: 'Cannot use these rules: this sink needs a "rule", the name to report it under.',
      path: ["sinks", unnamed],
    });

  const constants = new Map(sets.flatMap((set) => Object.entries(set.constants ?? {})));
  const failure = failurePattern(sets.flatMap((set) => set.failures ?? []));
  const hasWord = (kind: keyof NonNullable<TraceRules["words"]>): ((name: string) => boolean) => {
    const words = new Set(sets.flatMap((set) => set.words?.[kind] ?? []));
    const known = new Map<string, boolean>();
    return (name) => words.size > 0 && memo(known, name, () => wordsOf(name).some((word) => words.has(word)));
  };
  const [isNamedSecret, isAbout] = [hasWord("secret"), hasWord("about")];
  const parameters = sets
    .flatMap((set) => set.sources ?? [])
    .filter((source): source is ParameterSource => !("call" in source || "variable" in source));
  const variables = new Map(
    sets
      .flatMap((set) => set.sources ?? [])
      .flatMap((each) => ("variable" in each ? [[each.variable, each.holds ?? "data"] as const] : [])),
  );
  const entries = [...sets.flatMap((set) => set.entries ?? []), ...parameters.flatMap((each) => each.function ?? [])];
  const ofSinks = sets.flatMap((set) => set.sinks ?? []).flatMap(({ rule }) => rule ?? []);
  return ok({
    reports,
    names: [...new Set([...Object.values(reports), ...ofSinks])],
    parameters,
    own,
    heldBy: (name) => variables.get(name),
    isEntry: (name) => matches(entries, name),
    forCall: indexCalls(sets, own),
    constantOf: (name) => constants.get(name),
    isFailure: (name) => failure.test(name),
    isSecret: (name) => isNamedSecret(name) && !isAbout(name),
    isMeasure: hasWord("measure"),
    isPublic: hasWord("public"),
    isAllocator: hasWord("allocator"),
    isCipher: hasWord("cipher"),
  });
}

export function defaultRuleOf(use: NonNullable<SinkRule["use"]>, reports: Rules["reports"]): string | undefined {
  if (use === "allocation") return reports.allocation ?? reports.arithmetic;
  return use === "text" || use === "format" ? undefined : reports[use === "compared" ? "shared" : use];
}

/** `device_key2` and `deviceKey` both have `device` and `key`. */
export function wordsOf(name: string): string[] {
  const words = name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*/g)?.map((word) => word.toLowerCase()) ?? [];
  return words.flatMap((word) => [word, word.replace(/\d+$/, "")]);
}

function indexCalls(sets: readonly TraceRules[], own: TraceRules): Rules["forCall"] {
  const byName = new Map<string, CallRules>();
  for (const set of sets) {
    // What the user calls harmless by its full name loses its built-in rules.
    for (const name of set === own ? (own.harmless ?? []) : []) byName.delete(name);
    const each = (calls: string | readonly string[] = []): CallRules[] =>
      [calls].flat().map((name) => {
        const rules = memo(
          byName,
          name,
          (): CallRules => ({ sources: [], sinks: [], sanitizers: [], propagators: [] }),
        );
        rules.isOwn ||= set === own;
        return rules;
      });
    for (const source of set.sources ?? [])
      if ("call" in source) for (const rules of each(source.call)) rules.sources.push(source);
    for (const sink of set.sinks ?? []) for (const rules of each(sink.call)) rules.sinks.push(sink);
    for (const sanitizer of [set.sanitizers ?? [], set.cleaners ?? []].flat())
      for (const rules of each(sanitizer.call)) rules.sanitizers.push(sanitizer);
    for (const propagator of [set.propagators ?? [], set.passes ?? []].flat())
      for (const rules of each(propagator.call)) rules.propagators.push(propagator);
    for (const rules of each(set.exits)) rules.exits = true;
    for (const rules of each(set.asserts)) rules.asserts = true;
    for (const rules of each(set.unfollowed)) rules.isUnfollowed = true;
    for (const rules of each(set.harmless)) rules.isHarmless = true;
  }
  const patterns = [...byName.keys()].filter((name) => name.endsWith("*")).sort((a, b) => b.length - a.length);
  const matched = new Map<string, string>();
  const patternOf = (name: string): string =>
    memo(matched, name, () => patterns.find((pattern) => matches(pattern, name)) ?? "");
  return (name, exactly) => byName.get(name) ?? (exactly ? undefined : byName.get(patternOf(name)));
}
