// A call: the callee's summary, the rules of a library function, or a guess.
import type { Callee } from "../../call-graph/callees.js";
import { type Body, type Call, withoutCasts } from "../../parse/syntax.js";
import { isShouted } from "../../parse/tokens.js";
import { bytesOf, isLink, pointeeOf, points } from "../../parse/types.js";
import { type CallRules, defaultRuleOf, hasFlag } from "../../rules/compile-rules.js";
import type { CallSource, Sanitizer, SinkRule } from "../../rules/rule-data.js";
import { isOnStack, targetsOf } from "../domain/addresses.js";
import { choose, min, notZero } from "../domain/conditions.js";
import { number, ZERO } from "../domain/sums.js";
import { BYTE, guess, LENGTHS } from "../domain/symbols.js";
import { constantIn, type Term } from "../domain/term.js";
import { applyWrites, bind } from "./binding.js";
import type { Execution } from "./execution.js";
import { LibraryCall } from "./library-call.js";
import { guardOf } from "./path.js";
import { PROPAGATORS, sizeOf } from "./propagators.js";
import { rangeOf, scalarOf } from "./scalars.js";

export function call(execution: Execution, expression: Call, args: readonly Term[]): Term {
  const { name, body, rules } = execution.program.callees.of.get(expression) as Callee;
  const at = new LibraryCall(execution, expression, name, args);
  if (body) at.result = applySummary(at, body);
  if (rules) applyRules(at, rules);
  else if (!body) applyUnknown(at);
  return at.result ?? execution.unknown(expression, scalarOf(expression.type, `${name}()`));
}

function applySummary(at: LibraryCall, callee: Body): Term | undefined {
  const { execution, call: expression } = at;
  const { state, loop, block } = execution;
  if (!state) return ZERO;
  const args = at.args.map((value, slot) =>
    execution.convert(value, at.type(slot), callee.parameters[slot]?.type ?? at.type(slot)),
  );
  const record = { call: expression, callee, args, memory: state.memory, path: state.path, loop };
  execution.calls.push(record);
  const summary = execution.program.summaries.get(callee);
  execution.lacksSummary ||= !summary;
  if (!summary || (execution.isLarge && summary.effects)) return applyUnknown(at);
  const { effects } = summary;
  if (!effects) execution.state = undefined;
  if (!effects) return ZERO;
  const binding = bind(
    record,
    execution.seedOf(expression),
    block,
    execution.step("back", expression.line, callee.name),
  );
  for (const { is, address, length, guard } of summary.pieces) {
    const step = execution.step("use", expression.line, callee.name);
    execution.assume(binding.apply(guard));
    execution.oblige({ is, address: binding.apply(address), length, step, expression, isPiece: true });
    execution.state = state;
  }
  execution.memory = applyWrites(state.memory, effects, binding, guardOf(state.path));
  execution.assume(binding.apply(effects.returns));
  return binding.apply(effects.result);
}

/** A variable whose address a function gets may have any value afterwards. */
function forget(at: LibraryCall, from: readonly Term[], isKept: (slot: number) => boolean = () => false): void {
  for (const [slot, arg] of at.call.args.entries()) {
    const written = withoutCasts(arg);
    const isOwnArray =
      written.type.kind === "array" &&
      from.length > 0 &&
      slot === 0 &&
      targetsOf(at.value(slot)).every(({ base }) => isOnStack(base));
    if (isKept(slot) || (written.kind !== "address" && !isOwnArray)) continue;
    const type = written.kind === "address" ? written.of.type : written.type;
    const bytes =
      bytesOf(type) ??
      (type.kind === "unknown" && written.kind === "address" && written.of.kind !== "variable"
        ? scalarOf(type).bytes
        : undefined);
    at.write(at.value(slot), bytes === undefined ? undefined : number(bytes), at.unknownReader(from));
  }
}

/** It is taken to give back something of what it was given, in its result and in each variable whose address it has. */
function applyUnknown(at: LibraryCall): Term {
  const given = at.args.flatMap((value, slot) => {
    const type = at.type(slot);
    return isLink(type) ? [] : points(type) ? at.firstByte(slot) : value;
  });
  const from = given.filter((each) => constantIn(each) === undefined);
  forget(at, from);
  // A macro may set a variable that it is given by name. One that holds a constant is most likely there for that.
  for (const [slot, arg] of isShouted(at.name) ? at.call.args.entries() : [])
    if (arg.kind === "variable" && !at.execution.isInMemory(arg.variable) && constantIn(at.value(slot)) !== undefined)
      at.execution.set(
        arg.variable,
        guess(at.seed(), { ...scalarOf(arg.type), ...at.describe(rangeOf(arg.type)) }, from),
      );
  at.result = guess(at.seed(), { ...scalarOf(at.call.type), ...at.describe() }, from);
  return at.result;
}

function applyRules(at: LibraryCall, { sinks, propagators, sources, sanitizers, exits, asserts }: CallRules): void {
  const { execution } = at;
  const sizes = sinks.map((sink) =>
    sink.byPointer ? at.pointee(sink.argument) : sizeOf(at, sink.argument, sink.times),
  );
  const copied = propagators.find(({ how }) => how === "copy" || how === "copy-text");
  const carries = copied
    ? at.firstByte(copied.from)
    : sources.some(({ kind }) => kind !== "secret")
      ? at.data(BYTE)
      : undefined;
  const written = new Set([
    ...propagators.map(({ to }) => to),
    ...sources.map(({ into }) => into),
    ...sanitizers.map(({ into }) => into),
  ]);
  const buffers = new Set(sinks.flatMap((sink) => sink.buffers ?? []));
  if (propagators.length === 0) forget(at, [], (slot) => written.has(slot) || buffers.has(slot));
  for (const propagator of propagators) PROPAGATORS[propagator.how](at, propagator);
  for (const source of sources) applySource(at, source);
  for (const sanitizer of sanitizers) applySanitizer(at, sanitizer);
  for (const [index, sink] of sinks.entries())
    if (sink.argument < at.args.length) applySink(at, sink, sizes[index] as Term, (slot) => written.has(slot), carries);
  if (asserts) execution.assume(notZero(at.value(0)));
  if (exits) execution.state = undefined;
}

function applySink(
  at: LibraryCall,
  sink: SinkRule,
  length: Term,
  isWritten: (slot: number) => boolean,
  carries: Term | undefined,
): void {
  const { use = "text", buffers = [], rule, argument, byPointer } = sink;
  const { execution, call: expression, name } = at;
  if (!rule && !defaultRuleOf(use, execution.program.rules.reports)) return;
  if (use === "allocation")
    execution.oblige({
      is: "allocation",
      address: ZERO,
      length,
      step: execution.step("use", expression.line, name),
      expression,
      rule,
    });
  if (use !== "size") return;
  // With no buffer named, the size must have some bound.
  if (buffers.length === 0)
    at.oblige("read", guess(at.seed(), scalarOf({ kind: "pointer", to: at.type(argument) }), []), length, { rule });
  for (const slot of buffers.filter((each) => !at.settled.has(each)))
    at.oblige(isWritten(slot) ? "write" : "read", at.value(slot), length, {
      rule,
      carries: isWritten(slot) ? carries : undefined,
    });
  // It comes back as the number of bytes that were written.
  if (byPointer) at.setPointee(argument, min(length, at.unknown(rangeOf(pointeeOf(at.type(argument))))));
}

function applySource(at: LibraryCall, { into, gives, kind, size, times, countInto, unless = [] }: CallSource): void {
  if (hasFlag(at.call, unless)) return;
  const isSecret = kind === "secret";
  const bytes = size === undefined ? undefined : sizeOf(at, size, times);
  if (into !== "return") at.write(at.value(into), bytes, isSecret ? at.unknownReader() : at.dataReader());
  else if (isSecret) return;
  else if (gives === "byte") at.result = at.data({ low: -1n, high: BYTE.high });
  else if (gives === "number") at.result = at.data();
  else if (gives === "size") at.result = at.data(LENGTHS);
  else at.result = choose(notZero(at.data({ low: 0n, high: 1n })), at.allocate({ is: "data" }, bytes), ZERO);
  if (countInto !== undefined && bytes) at.setPointee(countInto, min(bytes, at.unknown(LENGTHS)));
  if (gives !== "count") return;
  // With `times`, it counts whole items, and gives no -1.
  at.result = at.countRead(times === undefined ? -1n : 0n, size === undefined ? undefined : at.size(times ?? size));
}

function applySanitizer(at: LibraryCall, { into = "return", from }: Sanitizer): void {
  if (into === "return") at.result = undefined;
  else at.write(at.value(into), undefined, at.unknownReader(from === undefined ? [] : [at.firstByte(from)]));
}
