// Rules that cannot do what the user meant.
import type { Diagnostic } from "@kit/core";
import type { SourceFile } from "../../program/sources.js";
import type { Callee, Callees } from "../call-graph/callees.js";
import { type CallRules, failurePattern, matches, type Rules, wordsOf } from "./compile-rules.js";
import type { TraceRules } from "./rule-data.js";

type Unfit = Diagnostic<"unused-rule" | "other-rules" | "no-sink">;
type Names = string | readonly string[];
/** Where an entry stands in the rules, and why it has no effect if it has none. */
type Checked = readonly [path: (string | number)[], problem: string | false];

const NAME = /\w+/g;
const NO_CALL = "matches no call. Check its name, and that arguments count from 0";
const NO_NAME = "matches no name in the code. Check its spelling";

/** The user's entries that have no effect, as a misspelt name or a wrong position has none. */
export function unusedRules(rules: Rules, { bodies, of }: Callees, files: readonly SourceFile[]): Unfit[] {
  const { own } = rules;
  const callsOf = (names: Names, slot: number | "return" = "return"): Callee[] =>
    [...of].flatMap(([{ args }, callee]) =>
      matches(names, callee.name) && (slot === "return" || slot < args.length) ? callee : [],
    );
  const ifNotCalled = (names: Names, slot?: number | "return"): string | false =>
    callsOf(names, slot).length === 0 && NO_CALL;
  const ifNotDefined = (names: Names, position?: number): string | false =>
    !bodies.some(({ name, parameters }) => matches(names, name) && (position ?? -1) < parameters.length) &&
    "matches no function with a body here. Check its name, and that parameters count from 0";
  let written: string[] | undefined;
  const ifNotWritten = (isMeant: (name: string) => boolean): string | false => {
    written ??= [...new Set(files.flatMap(({ text }) => text.match(NAME) ?? []))];
    return !written.some(isMeant) && NO_NAME;
  };

  function ofSource(source: NonNullable<TraceRules["sources"]>[number]): string | false {
    if ("call" in source) return ifNotCalled(source.call, source.into);
    if ("variable" in source) return ifNotWritten((name) => name === source.variable);
    return (
      ifNotDefined(source.function ?? "*", source.parameter) ||
      (!!source.type && ifNotWritten((name) => name === source.type))
    );
  }
  function ofHarmless(pattern: string): string | false {
    const calls = callsOf(pattern);
    if (calls.some(({ body, rules: known }) => !body && known?.isHarmless)) return false;
    if (calls.some(({ body }) => !body))
      return "matches only functions that have other rules. Name each in full, or remove those";
    return calls.length > 0
      ? "has a body, which is followed anyway. List it under sanitizers, or silence its findings"
      : NO_CALL;
  }
  const isSink = ({ sinks, propagators, sources }: CallRules): boolean =>
    sinks.length + propagators.length + sources.length > 0;
  const ofDisabledSink = (pattern: string): string | false =>
    ifNotCalled(pattern) ||
    (!callsOf(pattern).some(({ rules: known }) => known && isSink(known)) &&
      "is not a sink. Name the library function that the finding names");

  const each = <Entry>(
    key: string,
    entries: readonly Entry[] = [],
    check: (entry: Entry) => string | false,
  ): Checked[] => entries.map((entry, index) => [[...key.split("."), index], check(entry)]);
  const checked: Checked[] = [
    ...each("sources", own.sources, ofSource),
    ...each("sinks", own.sinks, ({ call, argument }) => ifNotCalled(call, argument)),
    ...(["sanitizers", "cleaners"] as const).flatMap((key) =>
      each(key, own[key], ({ call, into }) => ifNotCalled(call, into)),
    ),
    ...(["propagators", "passes"] as const).flatMap((key) =>
      each(key, own[key], ({ call, to }) => ifNotCalled(call, to)),
    ),
    ...(["exits", "asserts", "unfollowed"] as const).flatMap((key) => each(key, own[key], (name) => ifNotCalled(name))),
    ...each("harmless", own.harmless, ofHarmless),
    ...each("entries", own.entries, (name) => ifNotDefined(name)),
    ...each("failures", own.failures, (pattern) => ifNotWritten((name) => failurePattern([pattern]).test(name))),
    ...Object.keys(own.constants ?? {}).map(
      (key): Checked => [["constants", key], ifNotWritten((name) => name === key)],
    ),
    ...Object.entries(own.words ?? {}).flatMap(([kind, words]) =>
      each(`words.${kind}`, words, (word) => ifNotWritten((name) => wordsOf(name).includes(word))),
    ),
    ...each(
      "disable.rules",
      own.disable?.rules,
      (name) =>
        !rules.names.includes(name) &&
        `is not one of the rules in use. Use one of: ${rules.names.join(", ") || 'none, as there is no "extends"'}`,
    ),
    ...each("disable.sinks", own.disable?.sinks, ofDisabledSink),
  ];
  return checked.flatMap(([path, problem]): Unfit[] =>
    problem
      ? [
          {
            code: "unused-rule",
            severity: "warning",
            message: `The entry ${path.join(".")} of the rules has no effect: it ${problem}.`,
            path,
          },
        ]
      : [],
  );
}

/** A trusted application often lies beside the program that calls it. */
export function programsOfOtherRules({ bodies }: Callees): Unfit[] {
  const message = "The rules optee were chosen, which know no sources of this program. Scan it with the rules c, too.";
  return bodies
    .filter(({ name }) => name === "main")
    .map(({ source, line }) => ({ code: "other-rules", severity: "warning", message, file: source.file, line }));
}

export function lackOfSinks({ names, own }: Rules): Unfit[] {
  const message =
    'These rules report nothing, so nothing could be found. Add "extends" or a sink, or turn a rule on again.';
  return names.every((name) => own.disable?.rules?.includes(name))
    ? [{ code: "no-sink", severity: "warning", message }]
    : [];
}
