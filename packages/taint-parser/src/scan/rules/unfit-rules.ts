// Rules that cannot do what the user meant.
import type { Diagnostic } from "@kit/core";
import type { Callees } from "../call-graph/callees.js";
import { matches, type Rules } from "./compile-rules.js";

type Unfit = Diagnostic<"unused-rule" | "other-rules">;

/** The user's sources and sinks that match nothing, as a misspelt name or a wrong position does. */
export function unusedRules({ own: { sources = [], sinks = [] } }: Rules, { bodies, of }: Callees): Unfit[] {
  const isCalled = (names: string | readonly string[], slot: number | "return"): boolean =>
    [...of].some(([{ args }, { name }]) => matches(names, name) && (slot === "return" || slot < args.length));
  const isDefined = (names: string | readonly string[], parameter = 0): boolean =>
    bodies.some(({ name, parameters }) => matches(names, name) && parameter < parameters.length);
  const isUnused = {
    sources: sources.map((source) =>
      "call" in source
        ? !isCalled(source.call, source.into)
        : "function" in source && !isDefined(source.function ?? "*", source.parameter),
    ),
    sinks: sinks.map(({ call, argument }) => !isCalled(call, argument)),
  };
  const message = "This rule matches nothing in the code. Check its name, and that arguments count from 0.";
  return Object.entries(isUnused).flatMap(([key, flags]) =>
    flags.flatMap((flag, index): Unfit[] =>
      flag ? [{ code: "unused-rule", severity: "warning", message, path: [key, index] }] : [],
    ),
  );
}

/** A trusted application often lies beside the program that calls it. */
export function programsOfOtherRules({ bodies }: Callees): Unfit[] {
  const message = "The rules optee were chosen, which know no sources of this program. Scan it with the rules c, too.";
  return bodies
    .filter(({ name }) => name === "main")
    .map(({ source, line }) => ({ code: "other-rules", severity: "warning", message, file: source.file, line }));
}
