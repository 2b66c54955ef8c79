// From hits to findings: one for each line and rule, with the path of its data.

import type { Finding } from "@kit/core";
import { compareText } from "@tooling/text";
import { codeAround } from "../findings/excerpt.js";
import { primaryRule, withId } from "../findings/identity.js";
import { groupBy } from "../group-by.js";
import { chainOf, dataPathOf } from "./data-path.js";
import { originsOf } from "./origins.js";
import { spell, statementsAt, statementWith } from "./statements.js";
import { type Step, stepsOf, type Trail } from "./trail.js";

export const CONFIDENCES = ["high", "medium", "low"] as const;
export type Confidence = (typeof CONFIDENCES)[number];

/** A fault, as either analysis tells it. */
export interface Hit {
  /** Where the finding stands. */
  readonly step: Step;
  readonly trail: Trail;
  /** The first is the primary one. */
  readonly rules: readonly string[];
  readonly message: string;
  readonly confidence: Confidence;
  /** The hits in one function that have the same are one finding. */
  readonly cause?: string;
  /** Tells apart the data of one source, such as two of the strings of `argv`. */
  readonly part?: number;
  /** The access, where the finding stands elsewhere. */
  readonly place?: Step;
}

const rankOf = (confidence: Confidence): number => CONFIDENCES.indexOf(confidence);

export function isAtLeast(confidence: unknown, least: Confidence): boolean {
  return rankOf(confidence as Confidence) <= rankOf(least);
}

/** Of each group the surest and then the first, with the rules and the lines of all. */
function merged(hits: readonly Merged[], keyOf: (hit: Hit) => string): Merged[] {
  return [...groupBy(hits, keyOf).values()].map((group) => {
    const best = group.reduce((a, b) =>
      (rankOf(a.confidence) - rankOf(b.confidence) || a.step.line - b.step.line) <= 0 ? a : b,
    );
    const rules = [...new Set([best, ...group].flatMap((each) => each.rules))];
    return {
      ...best,
      rules,
      hits: group.flatMap((each) => each.hits),
      lines: [...new Set(group.flatMap(({ lines }) => lines))].sort((a, b) => a - b),
    };
  });
}

interface Merged extends Hit {
  readonly lines: readonly number[];
  readonly hits: readonly Hit[];
}

export function findingsOf(hits: readonly Hit[]): Finding[] {
  const placeOf = ({ step, rules }: Hit): string => `${step.line} ${rules[0]} ${step.body.source.file}`;
  const single = hits
    .filter(({ rules }) => rules.length > 0)
    .map((hit) => ({ ...hit, lines: [hit.step.line], hits: [hit] }));
  const causeOf = (hit: Hit): string =>
    hit.cause ? `${hit.cause} ${hit.step.body.name} ${hit.step.body.source.file}` : placeOf(hit);
  return merged(merged(single, placeOf), causeOf)
    .map(findingOf)
    .sort((a, b) => compareText(a.file, b.file) || a.line - b.line || compareText(primaryRule(a), primaryRule(b)));
}

function findingOf({ step, trail, rules, message, confidence, lines, hits, place = step }: Merged): Finding {
  const { body, line, name } = step;
  return withId({
    chain: chainOf([...stepsOf(trail).steps, step]),
    function: body.name,
    sink_function: name,
    category: rules[0] as string,
    file: body.source.file,
    line,
    message,
    phase: "end",
    rule_matches: { rule_id: rules, others: [] },
    meta: {
      severity: confidence,
      confidence,
      data_path: dataPathOf(trail, place),
      statement: spell(statementWith(name, statementsAt(body.source, line))),
      origins: originsOf(hits.toSorted((a, b) => rankOf(a.confidence) - rankOf(b.confidence))),
      ...(lines.length > 1 && { merged_lines: lines }),
      ...codeAround(body.source, line),
    },
  });
}
