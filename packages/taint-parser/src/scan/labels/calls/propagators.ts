// The ways in which library functions move data. Rules say which function does which, with which arguments.

import { isDangerous } from "../../control-flow/screening.js";
import { commonType, isSigned, pointeeOf } from "../../parse/types.js";
import type { Pass } from "../../rules/rule-data.js";
import { NUMBER } from "../domain/access-path.js";
import { lengthsIn, TRUSTED_BOUND, tighten, VETTED } from "../domain/bounds.js";
import { copyOf, deriveFlow, joinFlows, targetsOf } from "../domain/join.js";
import { withFacts } from "../domain/state.js";
import {
  type Bound,
  CLEAN,
  type Facts,
  type Flow,
  madeOf,
  mapAllFlows,
  mapFlows,
  NO_BOUND,
  type Target,
  type Value,
} from "../domain/value.js";
import { changed, operate, smallerOf } from "../solver/arithmetic.js";
import { factsWith } from "../solver/conditions.js";
import { contentOf, load, store, textIn, textOf, withFlows } from "../solver/memory.js";
import { demandPrivate, demandUnchecked } from "../solver/raise.js";
import type { CallSite } from "./call-site.js";
import {
  arrayOf,
  asDigits,
  asLength,
  cutTo,
  formatted,
  numberFrom,
  pointerInto,
  scan,
  stringAt,
  writeText,
} from "./strings.js";

type Apply = (at: CallSite, pass: Pass) => void;

export const PASSES: Readonly<Record<Pass["how"], Apply>> = {
  /** `size` bytes go `from` one buffer `to` another. */
  copy(at, { from, to, size }) {
    const { run } = at;
    const sources = at.buffers(from);
    const content = withFlows(run, contentOf(run, at.value(from), at.call.id), at.secretsIn(from));
    for (const { place } of at.buffers(to))
      if (sources.some((source) => source.place.object === place.object))
        demandPrivate(run, "changed", place, at.line, at.name);
    for (const source of sources) demandUnchecked(run, source, at.line, at.name);
    at.demandRoom(to, size, content.flows);
    // A copy of a variable is the same data. One from elsewhere in memory is new each time.
    const isVariable = sources.every(({ place, index }) => place.kind === "local" && index === "whole");
    const copy = isVariable ? content : copyOf(content, `c${at.call.id}`, run);
    const element = pointeeOf(at.type(to));
    const isOneNumber = element.kind === "number" && element.bytes > 1 && element.bytes === at.value(size).constant;
    at.write(to, isOneNumber ? mapAllFlows(copy, asDigits) : copy, coversAll(at, to, size));
    at.result = at.value(to);
  },
  /** `size` clean bytes go `to` a buffer. */
  fill: (at, { to, size }) => at.write(to, CLEAN, coversAll(at, to, size)),
  /** A string goes `from` one buffer `to` another, whole or up to `size`. */
  "copy-text": (at, pass) => writeText(at, pass, stringAt(at, pass.from), true),
  append: (at, pass) => writeText(at, pass, stringAt(at, pass.from), false),
  /** As `sprintf` or, with `size`, `snprintf`. */
  format(at, pass) {
    const flows = formatted(at, pass);
    writeText(at, pass, flows, true);
    // It returns the length of all the text, and not of what fitted.
    const lengths = flows
      .filter(({ isNumeric }) => !isNumeric)
      .map((flow) => ({ ...asLength(flow), lengthOf: undefined }));
    at.result = pass.size === undefined ? CLEAN : copyOf(madeOf(lengths), `f${at.call.id}`, at.run);
  },
  /** As `sscanf` or, without `from`, `scanf`. */
  scan,
  /** An untrusted line goes `to` a buffer. */
  "read-line": (at, pass) => writeText(at, pass, textIn(at.run, [at.fresh()]), true),
  /** A string, a formatted one or else an untrusted line goes into new memory, which is returned or put in `to`. */
  duplicate(at, pass) {
    const { from, to, size, format } = pass;
    const text = format !== undefined ? formatted(at, pass) : from !== undefined ? stringAt(at, from) : [at.fresh()];
    const pointer = at.allocate(madeOf(cutTo(at, text, size)));
    if (to === undefined) at.result = pointer;
    else at.write(to, arrayOf(pointer), true);
  },
  /** New memory of `size` bytes, `times` another argument, or the memory `from` at that size. */
  allocate(at, { from, size, times }) {
    const { constant, flows } = sizeOf(at, size, times);
    const lengths = lengthsIn(flows);
    const isTight = flows.length === 1 && flows[0]?.change === "same" && flows[0].isTied;
    const old = targetsOf(at.value(from), at.run).filter(({ place }) => place === place.object);
    const resized = old.map(({ place }): Target => ({ place, index: 0, room: constant, lengths, isResized: true }));
    at.result = old.length > 0 ? madeOf([], resized) : at.allocate(CLEAN, { room: constant, lengths, isTight });
  },
  /** The length of the string `from`, or a place in it. */
  length(at, { from, size }) {
    at.result = madeOf(cutTo(at, at.text(from), size, false).map(asLength));
  },
  /** The number that the string `from` spells. The pointer that `to` points to gets the rest. */
  number(at, { from, to }) {
    if (to !== undefined) at.write(to, arrayOf(pointerInto(at, from)), true);
    // The same string gives the same number again.
    const isWhole = at.buffers(from).every(({ index }) => index === 0);
    at.result = numberFrom(at, at.data(from), isWhole ? undefined : "");
  },
  /** The number `from`, with its bytes or its case changed. */
  same(at, { from }) {
    const flows = at
      .value(from)
      .flows.map((flow) => ({ ...deriveFlow(flow, NUMBER, at.run), readFrom: flow.readFrom, isVetted: flow.isVetted }));
    at.result = withFacts(madeOf(flows), at.run.state.facts);
  },
  /** About the number `from`, or a share of it, so that a bound of one is a bound of the other. */
  round(at, { from }) {
    at.result = madeOf(at.value(from).flows.map((flow) => changed(flow, "other")));
  },
  /** A pointer into the string `from`. */
  find(at, { from }) {
    at.result = pointerInto(at, from);
  },
  /** The next piece of the string `from`, of the one that `to` points to, or of the last one when given null. */
  split(at, { from, to }) {
    const { run } = at;
    const last = run.places.root("string being split", { kind: "local", key: "" });
    const given = to === undefined ? at.value(from) : at.pointee(to);
    if (given.constant !== 0) store(run, last, given, true);
    // Each piece is checked by itself.
    const piece = copyOf(madeOf(textOf(run, load(run, last))), `t${at.call.id}`, run);
    at.result = at.allocate(mapFlows(piece, (flow) => ({ ...flow, isVetted: false })));
  },
  /** Zero when two strings are the same. */
  equals(at) {
    const [a, b] = [at.text(0), at.text(1)];
    const isFixed = (flows: readonly Flow[]): boolean => flows.every(({ place }) => place.taint !== "untrusted");
    const known = [...(isFixed(b) ? a : []), ...(isFixed(a) ? b : [])];
    at.result = {
      ...CLEAN,
      outcomes: [undefined, factsOf(at, known, { ...TRUSTED_BOUND, isVetted: true }), undefined],
    };
  },
  /** Null when the string `from` has none of the next argument. */
  excludes(at, { from = 0 }) {
    const sought = at.call.args[from + 1];
    if (sought && isDangerous(sought))
      at.result = { ...at.result, outcomes: [null, factsOf(at, at.text(from), VETTED), undefined] };
  },
  /** Not zero when the character `from` is a letter or a digit. */
  classify(at, { from }) {
    at.result = { ...CLEAN, outcomes: [null, undefined, factsOf(at, at.value(from).flows, VETTED)] };
  },
  /** The smaller of the last two arguments. */
  min(at) {
    const [a, b] = [at.call.args.length - 2, at.call.args.length - 1];
    at.result = smallerOf(at.run, at.value(a), at.value(b), !isSigned(commonType(at.type(a), at.type(b))));
  },
  /** The larger of the first two arguments. */
  max(at) {
    const [a, b] = [at.value(0), at.value(1)];
    const hasFloor = [a, b].some(({ constant = -1 }) => constant >= 0);
    at.result = mapFlows(madeOf(joinFlows(a.flows, b.flows, "both", at.run)), (flow) =>
      tighten(flow, { ...NO_BOUND, hasFloor, hasMinimum: hasFloor }),
    );
  },
  /** The first two arguments are combined into `to`, and the result says whether that wrapped. */
  add: (at, { to }) => withoutWrap(at, "+", to),
  subtract: (at, { to }) => withoutWrap(at, "-", to),
  multiply: (at, { to }) => withoutWrap(at, "*", to),
};

export function sizeOf(at: CallSite, size: number | undefined, times: number | undefined): Value {
  if (times === undefined) return at.value(size);
  const [a, b] = [size, times].map((slot) => ({ value: at.value(slot), type: at.type(slot) }));
  // The library checks this product itself.
  const wraps = [...at.value(size).flows, ...at.value(times).flows].some(({ mayWrap }) => mayWrap);
  return a && b ? mapFlows(operate(at.run, "*", a, b), (flow) => ({ ...flow, mayWrap: wraps })) : CLEAN;
}

function coversAll(at: CallSite, to: Pass["to"], size: number | undefined): boolean {
  const { constant = Infinity } = at.value(size);
  return at.buffers(to).every(({ room = 0 }) => constant >= room - 1);
}

function factsOf(at: CallSite, flows: readonly Flow[], bound: Bound): Facts {
  return factsWith(undefined, flows, bound, at.run.step("check", at.line, ""));
}

function withoutWrap(at: CallSite, operator: string, to: Pass["to"]): void {
  const [a, b] = [0, 1].map((slot) => ({ value: at.value(slot), type: at.type(slot) }));
  const value = a && b ? operate(at.run, operator, a, b) : CLEAN;
  // A difference that did not wrap is at most its first operand.
  const flows =
    operator === "-"
      ? value.flows.filter(({ place }) => a?.value.flows.some((flow) => flow.place === place))
      : value.flows;
  const exact = { ...value, flows: flows.map((flow) => ({ ...flow, mayWrap: false })) };
  at.write(to, arrayOf(exact), true);
}
