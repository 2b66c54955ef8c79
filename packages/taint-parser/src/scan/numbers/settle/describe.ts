// A breach in words.
import { groupBy } from "../../../group-by.js";
import type { Hit } from "../../findings.js";
import { forEachIn, nameOf } from "../../parse/syntax.js";
import type { Rules } from "../../rules/compile-rules.js";
import { type Step, stepsOf, type Trail } from "../../trail.js";
import { atMost } from "../domain/conditions.js";
import { offsetOf, plus } from "../domain/sums.js";
import { BYTE } from "../domain/symbols.js";
import { constantIn, type SymbolTerm, symbolsIn, type Term, UNTRUSTED, walk } from "../domain/term.js";
import type { CallRecord, Obligation } from "../execute/summary.js";
import type { Model } from "../solver/solve.js";
import type { Context } from "./context.js";
import { certaintyOf } from "./evidence.js";
import type { Breach } from "./judge.js";
import { framesUpTo, sourceIn, trailTo } from "./trail-to.js";

const MOST_VALUES = 4;
const MOST_BYTES = 8;

const isByte = ({ role, high, operands }: SymbolTerm): boolean =>
  role.is === "data" && high === BYTE.high && operands.length > 0;

/** Bytes that are put together have the names of some helper, so they are told by where they came in. */
function bytesOf(bytes: readonly SymbolTerm[], { valueFor }: Model): string {
  const inOrder = bytes.toSorted((a, b) => Number(valueFor(a.operands[0] as Term) - valueFor(b.operands[0] as Term)));
  const digits = inOrder.slice(0, MOST_BYTES).map((each) => valueFor(each).toString(16).padStart(2, "0"));
  const [first] = inOrder as [SymbolTerm];
  const line = stepsOf(first.trail).steps[0]?.line;
  return `the bytes ${digits.join(" ")} (from offset ${valueFor(first.operands[0] as Term)} of the data of line ${line})`;
}

/** The program sees an offer only after the call has cut it to its size. */
function seenAs(symbol: SymbolTerm, { buffer, length, model }: Breach): Term {
  if (symbol.role.is !== "data" || !symbol.role.isOffer) return symbol;
  let cut: Term | undefined;
  walk([length, buffer?.offset ?? length, buffer?.size ?? length, ...model.conditions], (term) => {
    const [condition, yes, size] = term.kind === "choice" ? term.operands : [];
    if (size && yes?.id === symbol.id && condition?.id === atMost(symbol, size).id) cut ??= term;
    return !cut;
  });
  return cut ?? symbol;
}

function valuesOf(breach: Breach): string {
  const { symbols, model, buffer, length } = breach;
  const chosen = symbols.filter((each) => certaintyOf(each) === "chosen" && each.name && each.high > 1n);
  const named = [...groupBy(chosen, (each) => (isByte(each) ? each.seed : each.id)).values()].map((group) => {
    const [first] = group as [SymbolTerm];
    return group.length > 1 && isByte(first)
      ? bytesOf(group, model)
      : `${first.name} = ${model.valueFor(seenAs(first, breach))}`;
  });
  const values = [...new Set(named)].slice(0, MOST_VALUES);
  const rounds = symbolsIn([buffer?.offset ?? length, length]).find(({ role }) => role.is === "carried")?.operands[0];
  const after =
    rounds && model.valueFor(rounds) > 1n ? `, after ${model.valueFor(rounds)} iterations of the loop,` : "";
  return `${values.length > 0 ? `With ${values.join(" and ")}` : "With untrusted data"}${after}`;
}

function messageOf(breach: Breach, { is, step }: Obligation): string {
  const { fault, buffer, model, length, confidence, wraps } = breach;
  if (fault === "large") return `An untrusted number with no bound is the size in ${step.name}.`;
  if (fault === "wraps" && confidence === "high")
    return `${valuesOf(breach)} the size in ${step.name} wraps around, to ${model.valueFor(length)}.`;
  if (fault === "wraps" || !buffer)
    return `Arithmetic on an untrusted number may wrap around, and gives the size in ${step.name}.`;
  const { name, size, offset } = buffer;
  const verb = is === "write" ? "writes" : "reads";
  if (!size) return `An untrusted number with no bound decides what this ${verb} in ${name}, whose size is not known.`;
  if (confidence !== "high") {
    const bytes = constantIn(size);
    return `Untrusted data decides what this ${verb} in ${name}${bytes === undefined ? "" : `, which has ${bytes} bytes`}, and no check is shown to keep it inside.`;
  }
  const [count, at] = [model.valueFor(length), model.valueFor(offset)];
  const place = `${at === 0n ? "" : `at offset ${at} `}${at === 0n ? (is === "write" ? "into" : "from") : "of"} ${name}`;
  return `${valuesOf(breach)} this ${verb} ${count} byte${count === 1n ? "" : "s"} ${place}, which has ${model.valueFor(size)}.${wraps ? " The arithmetic wraps around." : ""}`;
}

/** A pointer that holds one of several functions at a time. From a table, the index can pick any. */
function isThroughHook({ callee, call }: CallRecord): boolean {
  let isFromTable = false;
  forEachIn(call.callee, (each) => {
    isFromTable ||= each.kind === "element" && each.index.kind !== "constant";
  });
  return !callee.name && !isFromTable;
}

/** An access that only a loop's counter takes too far is the fault of that loop's head. */
function loopBehind(context: Context, obligation: Obligation, { buffer }: Breach): Step | undefined {
  const inOffset = symbolsIn(buffer ? [buffer.offset] : []);
  if (inOffset.some(({ labels }) => labels & UNTRUSTED)) return undefined;
  const counters = new Set(
    inOffset.flatMap(({ role, operands }) => (role.is === "carried" ? (operands[0]?.id ?? []) : [])),
  );
  for (const { context: frame, record } of context.frames())
    for (let loop = (record ?? obligation).loop; loop; loop = loop.outer)
      if (counters.has(frame.apply(loop.rounds()).id))
        return { kind: "use", body: frame.body, line: loop.line, name: "loop" };
  return undefined;
}

/** In `room[n].score`, the finding names `room`. A baseline knows a finding by that name. */
function stepOf({ step, expression }: Obligation, { buffer }: Breach): Step {
  const indexed: string[] = [];
  for (let at = expression; at.kind === "element" || at.kind === "field"; at = at.kind === "field" ? at.of : at.pointer)
    if (at.kind === "element" && at.index.kind !== "constant") indexed.push(nameOf(at) ?? "pointer");
  const name = indexed.find((each) => buffer?.name.endsWith(each)) ?? indexed[0];
  return name ? { ...step, name: `${name}[]` } : step;
}

/** `earlier` is the data flow into a global or a field, in an earlier call. */
export function hitOf(
  breach: Breach,
  obligation: Obligation,
  context: Context,
  { reports }: Rules,
  carries: Term | undefined,
  earlier?: Trail,
): Hit {
  const { buffer, length, symbols, wraps, fault, model } = breach;
  const { is, expression, rule } = obligation;
  const own = rule ?? reports[is === "allocation" ? "allocation" : obligation.isPiece ? "index" : "size"];
  const isNegative = is !== "allocation" && model.valueFor(length) >= 2n ** 63n;
  const rules = [own, wraps || isNegative ? reports.arithmetic : undefined].filter((each) => each !== undefined);
  const chosen = symbols.filter(({ labels }) => labels & UNTRUSTED);
  const terms = [
    ...chosen,
    ...symbols,
    length,
    ...(buffer ? [buffer.offset, buffer.size ?? length] : []),
    ...(carries ? [carries] : []),
  ];
  const source = sourceIn(terms)?.trail;
  const isHooked = framesUpTo(context, source).some(({ record }) => record && isThroughHook(record));
  const confidence = isHooked && breach.confidence === "high" ? "medium" : breach.confidence;
  const step =
    (fault === "overflow" || fault === "unbounded" ? loopBehind(context, obligation, breach) : undefined) ??
    stepOf(obligation, breach);
  const trail = earlier ?? trailTo(context, expression, source);
  // Reads of neighbouring bytes fail for one missing check.
  const isPiece = buffer && obligation.isPiece && buffer.size && constantIn(buffer.size) === undefined;
  const cause = isPiece
    ? `${buffer.name} ${buffer.size.id} ${plus(buffer.offset, -offsetOf(buffer.offset)).id}`
    : undefined;
  return {
    step,
    trail,
    rules,
    message: messageOf({ ...breach, confidence }, obligation),
    confidence,
    cause,
    place: obligation.step,
  };
}
