// What the passes that handle strings share.

import { readFormat } from "../../parse/formats.js";
import { CHAR } from "../../parse/types.js";
import type { Pass } from "../../rules/rule-data.js";
import { FIRST_ELEMENT, isText, NUMBER } from "../domain/access-path.js";
import { boundBy, tighten } from "../domain/bounds.js";
import { copyOf, deriveFlow, joinFlows, mergeFlows } from "../domain/join.js";
import { withFacts } from "../domain/state.js";
import { CLEAN, constantValue, type Flow, madeOf, NO_BOUND, type Value } from "../domain/value.js";
import { advance, changed } from "../solver/arithmetic.js";
import { textIn, textOf } from "../solver/memory.js";
import { demandBound } from "../solver/raise.js";
import type { CallSite } from "./call-site.js";

export const asLength = (flow: Flow): Flow => ({ ...flow, isNumeric: true, hidesSecret: true });
export const asDigits = (flow: Flow): Flow => ({ ...flow, isNumeric: true });

/** What is written through a pointer to one variable. */
export function arrayOf(only: Value): Value {
  return { ...CLEAN, parts: new Map([[FIRST_ELEMENT, only]]) };
}

export function pointerInto(at: CallSite, string: number | undefined): Value {
  const offset = madeOf(at.text(string).map((flow) => ({ ...asLength(flow), isTied: false })));
  return advance(at.run, { value: at.value(string), type: { kind: "pointer", to: CHAR } }, offset);
}

/** With the digits in it, which `text` leaves out. */
export function stringAt(at: CallSite, from: number | undefined): readonly Flow[] {
  const digits = at.data(from).filter(({ isNumeric, place }) => isNumeric || !place.taint);
  return joinFlows(
    at.text(from),
    digits.map(asDigits).filter((flow) => !isText(flow.place)),
    "both",
    at.run,
  );
}

/** `isStrict`: the size counts the zero at the end. */
export function cutTo(
  at: CallSite,
  flows: readonly Flow[],
  size: number | undefined,
  isStrict = true,
): readonly Flow[] {
  if (size === undefined) return flows;
  const bound = boundBy(at.value(size), isStrict);
  // A size that is a constant says how long the text can be, and not that it fits anywhere else.
  return flows.map((flow) => tighten({ ...flow, isTied: false }, { ...bound, isChecked: bound.max === -Infinity }));
}

export function writeText(at: CallSite, { to, size }: Pass, flows: readonly Flow[], replaces: boolean): void {
  const text = flows.filter(({ isNumeric }) => !isNumeric);
  if (size === undefined && at.run.rules.reports.size) demandBound(at.run, "string", text, at.buffers(to), at.site());
  at.demandRoom(to, size, text);
  at.write(to, madeOf(cutTo(at, flows, size)), replaces);
  at.result = at.value(to);
}

export function formatted(at: CallSite, { format = 0 }: Pass): readonly Flow[] {
  const first = format + 1;
  const { conversions, plainLength } = readFormat(at.call.args[format], "print", at.call.args.length - first);
  const pieces = conversions.flatMap(({ argument, is, most }): readonly Flow[] => {
    const { flows } = at.value(first + argument);
    if (is === "number") return flows.map(asDigits);
    if (is === "unknown")
      return joinFlows(textOf(at.run, at.value(first + argument)), flows.map(asDigits), "both", at.run);
    if (is === "character") return textIn(at.run, flows).map((flow) => ({ ...flow, max: 1, isChecked: true }));
    const cap = typeof most === "object" ? at.value(first + most.argument) : constantValue(most);
    const bound = most === undefined ? NO_BOUND : boundBy(cap, false);
    return stringAt(at, first + argument).map((flow) => tighten(flow, bound));
  });
  const longer = (flow: Flow): Flow => (plainLength === 0 ? flow : changed(flow, "grown", (max) => max + plainLength));
  return mergeFlows([...at.text(format), ...pieces.map(longer)], at.run);
}

export function numberFrom(at: CallSite, flows: readonly Flow[], tag?: string | number): Value {
  const numbers = flows.map((flow) => asDigits(deriveFlow(flow, NUMBER, at.run)));
  if (tag === undefined) return withFacts(madeOf(numbers), at.run.state.facts);
  return copyOf(madeOf(numbers), `n${at.call.id}.${tag}`, at.run);
}

export function scan(at: CallSite, { from, format = 0 }: Pass): void {
  const first = format + 1;
  const data = from === undefined ? [at.fresh()] : at.data(from);
  const text = from === undefined ? textIn(at.run, data) : at.text(from);
  for (const { argument, is, most } of readFormat(at.call.args[format], "scan", at.call.args.length - first)
    .conversions) {
    const to = first + argument;
    if (is === "string" || is === "unknown") {
      const bound = typeof most === "number" ? boundBy(constantValue(most), false) : NO_BOUND;
      const word = copyOf(madeOf(text), `w${at.call.id}.${argument}`, at.run).flows;
      const result = at.result;
      writeText(
        at,
        { call: "", how: "scan", to },
        word.map((flow) => tighten(flow, { ...bound, isChecked: false })),
        true,
      );
      at.result = result;
    } else at.write(to, arrayOf(numberFrom(at, data, argument)), true);
  }
}
