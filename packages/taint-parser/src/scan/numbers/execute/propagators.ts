// What library functions do to numbers, strings and memory. Rules say which function does which, with which arguments.

import { readFormat } from "../../parse/formats.js";
import { withoutCasts } from "../../parse/syntax.js";
import { bytesOf, type CType, commonType, pointeeOf, SIZE } from "../../parse/types.js";
import type { Propagator } from "../../rules/rule-data.js";
import { and, atMost, below, choose, equal, isZero, max, min, not, notZero, or, within } from "../domain/conditions.js";
import { mixText } from "../domain/identity.js";
import { layersAt } from "../domain/memory.js";
import { operate } from "../domain/operations.js";
import { type Reader, zeroReader } from "../domain/readers.js";
import { lengthOf, withLength } from "../domain/strings.js";
import { add, number, ONE, plus, subtract, ZERO } from "../domain/sums.js";
import { BYTE, derive, LENGTHS } from "../domain/symbols.js";
import { constantIn, POINTER, type Range, type Term } from "../domain/term.js";
import { formatted } from "./formatted.js";
import type { LibraryCall, Slot } from "./library-call.js";
import { copier, copyStruct } from "./places.js";
import { rangeOf, scalarOf } from "./scalars.js";

type Apply = (at: LibraryCall, rule: Propagator) => void;

const FLAG: Range = { low: 0n, high: 1n };
const SIGN: Range = { low: -1n, high: 1n };
const POINTER_TYPE: CType = { kind: "pointer", to: SIZE };
const WORD_BYTES = 8;
const TO_LOWER_CASE = 32;

const copyOf = (at: LibraryCall, from: Slot, to: Slot): Reader =>
  at.copied(copier(at.execution.memory, at.value(from)), to);
const layersOf = (at: LibraryCall, from: Slot): number => layersAt(at.execution.memory, at.value(from));

/** A value of that range, which the bytes at the arguments decide. The same call on the same bytes gives it again. */
function ofBytes(at: LibraryCall, range: Range, from: Slot, name = `${at.name}(${at.text(from)})`, to?: Slot): Term {
  const others = at.args.filter((_, slot) => slot !== from && slot !== to);
  return derive(
    mixText(0, at.name),
    { ...range, name },
    at.firstByte(from),
    others.map((each) => number(each.id)),
  );
}

/** Writes a string of `length`, or with a `size` as much of it as fits. */
function writeText(
  at: LibraryCall,
  { to, size }: Propagator,
  address: Term,
  length: Term,
  source: Reader,
  layers = 0,
): void {
  const room = size === undefined ? undefined : at.size(size);
  const bytes = room ? min(plus(length, 1), room) : plus(length, 1);
  at.oblige("write", address, bytes, { carries: source(ZERO, BYTE) });
  at.settled.add(to);
  at.writeString(address, room ? max(ZERO, plus(bytes, -1)) : length, source, layers);
}

/** A place in the string or the bytes `from`, or null. */
function find(at: LibraryCall, { from, size }: Propagator): Term {
  const length = size === undefined ? at.length(from) : at.size(size);
  const offset = ofBytes(at, LENGTHS, from, `the offset that ${at.name} finds`);
  return choose(below(offset, length), add(at.value(from), offset), ZERO);
}

function scan(at: LibraryCall, { from, format = 0 }: Propagator): void {
  const first = format + 1;
  const read = (range: Range, slot: number): Term =>
    from === undefined
      ? at.data(range, at.text(slot))
      : derive(at.seed(), at.describe(range, at.text(slot)), at.firstByte(from));
  const { conversions } = readFormat(at.call.args[format], "scan", at.args.length - first);
  for (const { argument, is, most } of conversions) {
    const to = first + argument;
    if (is === "string") {
      const any = from === undefined ? read(LENGTHS, to) : min(read(LENGTHS, to), at.length(from));
      const length = typeof most === "number" ? min(any, number(most)) : any;
      writeText(
        at,
        { call: "", how: "scan", to },
        at.value(to),
        length,
        from === undefined ? at.dataReader() : copyOf(at, from, to),
      );
    } else if (is === "character" && typeof most === "number") {
      const source = from === undefined ? at.dataReader() : copyOf(at, from, to);
      at.oblige("write", at.value(to), number(most), { carries: source(ZERO, BYTE) });
      at.write(at.value(to), number(most), source);
    } else if (is !== "unknown") at.setPointee(to, read(rangeOf(pointeeOf(at.type(to))), to));
  }
  at.result = read({ low: -1n, high: BigInt(conversions.length) }, format);
}

function withoutWrap(at: LibraryCall, to: Slot, exact: Term): void {
  at.setPointee(to, exact);
  const type = pointeeOf(at.type(to));
  at.result = not(within(exact, rangeOf(type.kind === "number" ? type : SIZE)));
}

/** `runs` has the first and the last character of each. */
function isAmong(character: Term, runs: string): Term {
  const codeAt = (at: number): bigint => BigInt(runs.charCodeAt(at));
  const each = Array.from({ length: runs.length / 2 }, (_, run) =>
    within(character, { low: codeAt(2 * run), high: codeAt(2 * run + 1) }),
  );
  return each.reduce(or);
}

function lastTwo(at: LibraryCall): [Term, Term] {
  const slots = [at.args.length - 2, at.args.length - 1] as const;
  const type = commonType(at.type(slots[0]), at.type(slots[1]));
  return slots.map((slot) => at.execution.convert(at.value(slot), at.type(slot), type)) as [Term, Term];
}

export const sizeOf = (at: LibraryCall, size: Slot, times: Slot): Term =>
  times === undefined ? at.size(size) : operate("*", at.size(size), at.size(times));

export const PROPAGATORS: Readonly<Record<Propagator["how"], Apply>> = {
  copy(at, { from, to, size }) {
    const [length, type] = [at.size(size), pointeeOf(withoutCasts(at.call.args[Number(to)] ?? at.call).type)];
    const text = at.length(from);
    if (type.kind === "struct" && constantIn(length) === BigInt(bytesOf(type) ?? -1))
      copyStruct(at.execution, at.value(to), at.value(from), type, at.call.line);
    else at.write(at.value(to), length, copyOf(at, from, to), layersOf(at, from));
    if (constantIn(subtract(length, text)) === 1n)
      at.execution.memory = withLength(at.execution.memory, at.value(to), text);
    at.result = at.value(to);
  },
  fill(at, { to, size, value, computes }) {
    const isZeroed = value === undefined ? computes === "zero" : at.value(value).id === ZERO.id;
    at.write(at.value(to), at.size(size), isZeroed ? zeroReader : at.unknownReader());
    at.result = at.value(to);
  },
  "copy-text"(at, rule) {
    const { from, to, size, pads } = rule;
    const [length, source] = [at.length(from), copyOf(at, from, to)];
    if (pads) at.writeString(at.value(to), min(length, at.size(size)), source, layersOf(at, from));
    else writeText(at, rule, at.value(to), length, source, layersOf(at, from));
    at.result = size === undefined || pads ? at.value(to) : length;
  },
  append(at, rule) {
    const { from, to, size, pads } = rule;
    const [old, more] = [at.length(to), at.length(from)];
    // The size of `strncat` counts what it appends, and that of `strlcat` the whole buffer.
    const added =
      size === undefined ? more : min(more, pads ? at.size(size) : max(ZERO, plus(subtract(at.size(size), old), -1)));
    const source = at.unknownReader([at.firstByte(to), at.firstByte(from)]);
    writeText(at, { ...rule, size: undefined }, at.value(to), add(old, added), source);
    at.result = size === undefined || pads ? at.value(to) : add(old, more);
  },
  format(at, rule) {
    const { length, source } = formatted(at, rule);
    writeText(at, rule, at.value(rule.to), length, source);
    at.result = length;
  },
  scan,
  "read-line"(at, rule) {
    writeText(at, rule, at.value(rule.to), at.data(LENGTHS, "the length of the line"), at.dataReader());
    at.result = choose(notZero(at.data(FLAG)), at.value(rule.to), ZERO);
  },
  duplicate(at, rule) {
    const { from, to, size, format } = rule;
    const isLine = from === undefined && format === undefined;
    const { length: whole, source } = isLine
      ? { length: at.data(LENGTHS, "the length of the line"), source: at.dataReader() }
      : format === undefined
        ? { length: at.length(from), source: copyOf(at, from, undefined) }
        : formatted(at, rule);
    const length = size === undefined ? whole : min(whole, at.size(size));
    const pointer = at.allocate({ is: "nothing" }, isLine ? undefined : plus(length, 1));
    at.writeString(pointer, length, source, layersOf(at, from));
    if (to !== undefined) at.setPointee(to, pointer);
    at.result = to === undefined ? pointer : isLine ? choose(isZero(length), number(-1), length) : length;
  },
  allocate(at, { from, size, times }) {
    const isZeroed = times !== undefined;
    at.result = at.allocate({ is: isZeroed ? "zeros" : "nothing" }, sizeOf(at, size, times));
    if (from !== undefined && at.value(from).id !== ZERO.id)
      at.write(at.result, undefined, copyOf(at, from, undefined), layersOf(at, from));
  },
  length(at, { from, size }) {
    const length = at.length(from);
    at.result =
      size !== undefined
        ? min(length, at.size(size))
        : at.args.length > 1
          ? min(length, ofBytes(at, LENGTHS, from))
          : length;
  },
  count(at, { size }) {
    at.result = min(at.unknown({ low: -1n, high: LENGTHS.high }), at.size(size));
  },
  number(at, { from, to }) {
    at.result = ofBytes(at, rangeOf(at.call.type), from, undefined, to);
    const read = derive(at.seed(), at.describe(LENGTHS), at.firstByte(from));
    if (to !== undefined) at.setPointee(to, add(at.value(from), min(read, at.length(from))));
  },
  same(at, { from, computes }) {
    const value = at.value(from);
    const range =
      at.call.type.kind === "number" ? rangeOf(at.call.type) : value.high <= BYTE.high ? BYTE : rangeOf(at.type(from));
    const name = `${at.name}(${at.text(from)})`;
    const moved = (letters: string, by: number): Term => choose(isAmong(value, letters), plus(value, by), value);
    if (computes === "absolute") at.result = max(value, subtract(ZERO, value));
    else if (computes === "upper-case") at.result = moved("az", -TO_LOWER_CASE);
    else if (computes === "lower-case") at.result = moved("AZ", TO_LOWER_CASE);
    else at.result = derive(mixText(0, at.name), { ...range, name }, value);
  },
  round(at, { from = 0, computes }) {
    const [value, step] = [at.value(from), at.value(from + 1)];
    const steps = operate("/", computes === "down" ? value : plus(add(value, step), -1), step);
    at.result = computes === "quotient" ? steps : operate("*", steps, step);
  },
  find(at, rule) {
    at.result = find(at, rule);
  },
  split(at, { from, to }) {
    const { execution } = at;
    // `strtok` goes on in the string of its last call.
    const last = execution.program.globals.addressOf(SPLIT_STRING);
    const given = to === undefined ? at.value(from) : at.pointee(to);
    if (given.id !== ZERO.id) execution.store(last, scalarOf(POINTER_TYPE), given);
    const whole = execution.load(last, scalarOf(POINTER_TYPE));
    const first = execution.load(whole, BYTE);
    const length = min(
      derive(at.seed(), at.describe(LENGTHS, "the length of a token"), first),
      lengthOf(execution.memory, whole),
    );
    const piece = at.allocate({ is: "nothing" });
    const start = derive(at.seed(), at.describe(LENGTHS), first);
    at.writeString(piece, length, copier(execution.memory, add(whole, start)), layersAt(execution.memory, whole));
    at.result = choose(isZero(length), ZERO, piece);
  },
  equals(at) {
    const isSame = and(equal(at.length(0), at.length(1)), isZero(compared(at)));
    at.result = choose(isSame, ZERO, choose(atMost(compared(at), ZERO), number(-1), ONE));
  },
  compare(at) {
    at.result = compared(at);
  },
  excludes() {},
  classify(at, { from, accepts }) {
    const character = at.value(from);
    // No class holds the zero that ends a string.
    at.result = accepts
      ? isAmong(character, accepts)
      : choose(isZero(character), ZERO, derive(mixText(0, at.name), { ...FLAG, name: at.name }, character));
  },
  min(at) {
    at.result = min(...lastTwo(at));
  },
  max(at) {
    at.result = max(...lastTwo(at));
  },
  add: (at, { to }) => withoutWrap(at, to, add(at.value(0), at.value(1))),
  subtract: (at, { to }) => withoutWrap(at, to, subtract(at.value(0), at.value(1))),
  multiply: (at, { to }) => withoutWrap(at, to, operate("*", at.value(0), at.value(1))),
  "receive-message"(at, { to }) {
    const field = (address: Term, offset: number, type: CType): Term =>
      at.execution.load(plus(address, offset), scalarOf(type));
    const vector = field(at.value(to), 2 * WORD_BYTES, POINTER_TYPE);
    const [buffer, room] = [field(vector, 0, POINTER_TYPE), field(vector, WORD_BYTES, SIZE)];
    if (buffer.points === POINTER) at.write(buffer, room, at.dataReader());
    at.result = at.countRead(-1n, room);
  },
};

const SPLIT_STRING = {
  name: "the string being split",
  type: POINTER_TYPE,
  typeName: "",
  storage: "global",
  isConst: false,
} as const;

/** Either side may be the untrusted one. */
function compared(at: LibraryCall): Term {
  const isLiteral = withoutCasts(at.call.args[0] ?? at.call).kind === "string";
  const first = at.firstByte(isLiteral ? 1 : 0);
  return constantIn(first) === undefined ? ofBytes(at, SIGN, isLiteral ? 1 : 0) : at.unknown(SIGN);
}
