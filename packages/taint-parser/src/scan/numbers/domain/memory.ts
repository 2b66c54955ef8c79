// Memory holds, for each object that was written, its cells at known offsets and a reader for all other bytes. Each
// write at an unknown offset, or of many bytes, wraps the reader before it. Two pointers that are not known to lead
// to one object are taken to lead to two.
//
// After `read(fd, &h, 8); h.kind = 1;` the cell at 0 is 1, and the reader gives untrusted data for offset 4.
import { combine, get, type IntMap, set } from "../../int-map.js";
import { type Target, targetsOf } from "./addresses.js";
import { and, below, choose, equal, FALSE, isFalse, isTrue, isZero } from "./conditions.js";
import { type Id, mix, mixText } from "./identity.js";
import { wrap } from "./operations.js";
import { once, shallow } from "./substitute.js";
import { add, number, offsetOf, partsOf, plus, subtract, ZERO } from "./sums.js";
import { BYTE, DATA, derive, guess, input, inputLength, LENGTHS, object, symbol, UNKNOWN } from "./symbols.js";
import { type Atom, commonDivisor, constantIn, NUMBER, type Scalar, type SymbolTerm, type Term } from "./term.js";

export type Reader = (offset: Term, scalar: Scalar) => Term;

export interface Cell {
  readonly offset: number;
  readonly scalar: Scalar;
  readonly value: Term;
}

/** The offsets from `from` up to, and without, `to`. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

export interface Content {
  readonly base: Atom;
  readonly cells: readonly Cell[];
  /** By the offset at which an array starts, the offset of the zero that ends its string. */
  readonly ends: ReadonlyMap<number, Term>;
  readonly reader: Reader;
  /** Where the reader may differ from the object's first one, and how many others it wraps. */
  readonly changed: readonly Span[];
  readonly layers: number;
}

export type Memory = IntMap<Content>;

/** Past these, what an object holds is known only by its labels. */
const MOST_LAYERS = 16;
const MOST_CELLS = 96;
const MOST_CELLS_AT_UNKNOWN_OFFSET = 8;
const MOST_SPANS = 6;
const NO_ENDS: Content["ends"] = new Map();

export const keyOf = ({ id }: Atom): number => id % 2 ** 30;
const overlap = (a: Span, b: Span): boolean => a.from < b.to && b.from < a.to;
const spanOfCell = ({ offset, scalar }: Cell): Span => ({ from: offset, to: offset + scalar.bytes });
const seedOf = (id: Id, { bytes, low }: Scalar): Id => mix(id, 2 * bytes + Number(low < 0n));

/** A value as a scalar of another sign reads it. */
function asScalar(value: Term, scalar: Scalar): Term {
  return scalar.points === NUMBER ? wrap(value, scalar, false) : value;
}

export function dataReader(source: SymbolTerm): Reader {
  return (offset, scalar) => {
    const { low, high, name, points } = scalar;
    // One symbol stands for the bytes, whichever sign they are read with.
    const range = points === NUMBER ? { low: 0n, high: high - low } : { low, high };
    const seed = mix(source.id, scalar.bytes);
    const description = { ...range, name, points, block: source.block, trail: source.trail };
    return asScalar(symbol(seed, DATA, description, [offset]), scalar);
  };
}

export function unknownReader(seed: Id, block: number | undefined, from: readonly Term[] = []): Reader {
  return (offset, scalar) =>
    from.length > 0
      ? guess(mix(seedOf(seed, scalar), offset.id), { ...scalar, block }, from)
      : symbol(seedOf(seed, scalar), UNKNOWN, { ...scalar, block }, [offset]);
}

export const zeroReader: Reader = () => ZERO;

function firstReader(base: Atom): Reader {
  const holds = base.kind === "symbol" && base.role.is === "object" ? base.role.holds : undefined;
  if (!holds || holds.is === "input") return (offset, scalar) => input(add(base, offset), scalar);
  const { id, block, trail } = base as SymbolTerm;
  const unknown = unknownReader(id, block);
  switch (holds.is) {
    case "zeros":
      return zeroReader;
    case "data":
      return dataReader(base as SymbolTerm);
    case "strings":
      return (offset, { name }) => object(mix(id, offset.id), { is: "data" }, "static", { name, block, trail });
    case "table":
      return (offset, scalar) => unknown(offset, { ...scalar, ...holds.range });
    case "text":
      return (offset, scalar) => {
        const at = scalar.bytes === 1 ? constantIn(offset) : undefined;
        return at === undefined
          ? unknown(offset, scalar)
          : asScalar(number(holds.text.charCodeAt(Number(at)) || 0), scalar);
      };
    case "nothing":
      return unknown;
  }
}

export function firstContent(base: Atom): Content {
  const holds = base.kind === "symbol" && base.role.is === "object" ? base.role.holds : undefined;
  const ends = holds?.is === "text" ? new Map([[0, number(`${holds.text}\0`.indexOf("\0"))]]) : NO_ENDS;
  return { base, cells: [], ends, reader: firstReader(base), changed: [], layers: 0 };
}

export function contentOf(memory: Memory, base: Atom): Content {
  return get(memory, keyOf(base)) ?? firstContent(base);
}

export function withContent(memory: Memory, content: Content): Memory {
  return set(memory, keyOf(content.base), content);
}

/** An access is taken to stay within its array. Whether it does is judged apart. */
function spanOf({ offset, arrays }: Target, length: Term): Span {
  let [from, to] = [Number(offset.low), Number(offset.high + length.high)];
  for (const array of arrays) {
    const start = subtract(offset, array.offset);
    [from, to] = [Math.max(from, Number(start.low)), Math.min(to, Number(start.high) + array.bytes)];
  }
  return { from, to };
}

/** Two elements of an array of structs overlap only in the same field. */
function mayOverlap(a: Term, aBytes: number, b: Term, bBytes: number): boolean {
  const distance = subtract(a, b);
  if (distance.low >= bBytes || distance.high <= -aBytes) return false;
  const stride = partsOf(distance).reduce((all, [factor]) => commonDivisor(all, factor), 0n);
  if (stride === 0n) return true;
  const rest = ((offsetOf(distance) % stride) + stride) % stride;
  return rest < bBytes || stride - rest < aBytes;
}

export function readContent({ base, cells, reader }: Content, offset: Term, scalar: Scalar): Term {
  const at = constantIn(offset);
  const own = at === undefined ? undefined : { from: Number(at), to: Number(at) + scalar.bytes };
  const near = cells.filter((cell) =>
    own ? overlap(own, spanOfCell(cell)) : mayOverlap(offset, scalar.bytes, number(cell.offset), cell.scalar.bytes),
  );
  const [first] = near;
  if (!first) return reader(offset, scalar);
  const isAlike = ({ scalar: other }: Cell): boolean => other.bytes === scalar.bytes;
  if (own?.from === first.offset && near.length === 1 && isAlike(first)) return asScalar(first.value, scalar);
  if (!own && near.length <= MOST_CELLS_AT_UNKNOWN_OFFSET && near.every(isAlike))
    return near.reduce(
      (rest, cell) => choose(equal(offset, number(cell.offset)), asScalar(cell.value, scalar), rest),
      reader(offset, scalar),
    );
  const values = [reader(offset, scalar), ...near.map(({ value }) => value)];
  const seed = values.reduce((all, { id }) => mix(all, id), seedOf(base.id, scalar));
  return guess(mix(seed, offset.id), { ...scalar, block: 0 }, values);
}

export function load(memory: Memory, address: Term, scalar: Scalar): Term {
  const targets = targetsOf(address);
  const values = targets.map((target) => {
    const content = contentOf(memory, target.base);
    const { changed } = content;
    // The caller learns from the address which array is meant.
    const isInput = !(
      target.base.kind === "symbol" &&
      target.base.role.is === "object" &&
      target.base.role.holds.is !== "input"
    );
    const span =
      isInput && targets.length === 1 && target.arrays.length > 0 ? spanOf(target, number(scalar.bytes)) : undefined;
    const isUntouched = span && ![...changed, ...content.cells.map(spanOfCell)].some((each) => overlap(each, span));
    return isUntouched ? input(address, scalar) : readContent(within(content, target, scalar), target.offset, scalar);
  });
  const last = values.pop() ?? guess(address.id, { ...scalar, block: 0 }, [address]);
  return values.reduceRight((rest, value, at) => choose((targets[at] as Target).guard, value, rest), last);
}

function within(content: Content, target: Target, { bytes }: Scalar): Content {
  if (target.arrays.length === 0 || content.cells.length === 0) return content;
  const span = spanOf(target, number(bytes));
  return { ...content, cells: content.cells.filter((cell) => overlap(spanOfCell(cell), span)) };
}

function remembering(reader: Reader): Reader {
  let known: Map<Id, Term> | undefined;
  return (offset, scalar) => {
    const key = seedOf(offset.id + scalar.points, scalar);
    known ??= new Map();
    const value = known.get(key) ?? shallow(reader(offset, scalar), 0);
    known.set(key, value);
    return value;
  };
}

function withSpan(spans: readonly Span[], span: Span): readonly Span[] {
  if (spans.some(({ from, to }) => from <= span.from && span.to <= to)) return spans;
  const joined = spans.filter((each) => overlap(each, span) || spans.length === MOST_SPANS);
  const hull = {
    from: Math.min(span.from, ...joined.map(({ from }) => from)),
    to: Math.max(span.to, ...joined.map(({ to }) => to)),
  };
  return [...spans.filter((each) => !joined.includes(each)), hull];
}

/** Within `spans`, only the labels of what the reader gives are kept. */
function flattened({ base, reader, changed }: Content): Reader {
  const first = firstReader(base);
  const sampled = once(() => {
    const samples = changed.map(({ from }) => reader(number(Math.max(0, from)), BYTE));
    return unknownReader(
      samples.reduce((all, { id }) => mix(all, id), base.id),
      0,
      samples,
    );
  });
  return (offset, scalar) => {
    const span = { from: Number(offset.low), to: Number(offset.high) + scalar.bytes };
    return (changed.some((each) => overlap(each, span)) ? sampled() : first)(offset, scalar);
  };
}

/** Puts a reader over `span`. It is also asked for offsets that only may lie there. `layers`: how many it wraps itself. */
export function overlay(content: Content, span: Span, reader: Reader, layers = 0): Content {
  const under = content.reader;
  const covering: Reader = (offset, scalar) =>
    (Number(offset.high) + scalar.bytes > span.from && Number(offset.low) < span.to ? reader : under)(offset, scalar);
  return bounded({
    base: content.base,
    cells: content.cells.filter((cell) => !overlap(spanOfCell(cell), span)),
    ends: endsOutside(content.ends, span),
    reader: remembering(covering),
    changed: withSpan(content.changed, span),
    layers: Math.max(content.layers, layers) + 1,
  });
}

function bounded(content: Content): Content {
  return content.layers > MOST_LAYERS ? { ...content, reader: flattened(content), layers: 1 } : content;
}

function endsOutside(ends: Content["ends"], span: Span): Content["ends"] {
  return ends.size === 0
    ? ends
    : new Map([...ends].filter(([start, end]) => !overlap({ from: start, to: Number(end.high) + 1 }, span)));
}

/** Of these cells, only the labels are kept. */
export function blurred(content: Content, cells: readonly Cell[]): Content {
  if (cells.length === 0) return content;
  const spans = cells.map(spanOfCell);
  const hull = { from: Math.min(...spans.map(({ from }) => from)), to: Math.max(...spans.map(({ to }) => to)) };
  const values = new Map(
    cells.map(({ offset, value }) => [offset, once(() => guess(value.id, { ...BYTE, block: 0 }, [value]))]),
  );
  const under = content.reader;
  const reader: Reader = (offset, scalar) => {
    const lost = values.get(Number(constantIn(offset)))?.();
    return lost ? guess(seedOf(lost.id, scalar), { ...scalar, block: 0 }, [lost]) : under(offset, scalar);
  };
  return {
    ...overlay(content, hull, reader),
    cells: content.cells.filter((cell) => !cells.includes(cell)),
    ends: content.ends,
  };
}

export function withCell(content: Content, cell: Cell): Content {
  const span = spanOfCell(cell);
  const cells = [...content.cells.filter((each) => !overlap(spanOfCell(each), span)), cell];
  if (cells.length <= MOST_CELLS) return { ...content, cells };
  return blurred({ ...content, cells }, cells.slice(0, MOST_CELLS / 4));
}

/** `guard` is the condition of the path that stores it. */
function withElement(content: Content, target: Target, scalar: Scalar, value: Term, guard: () => Term): Content {
  const reader: Reader = (offset, wanted) => {
    const isAlike = wanted.bytes === scalar.bytes;
    if (isAlike && offset.id === target.offset.id) return asScalar(value, wanted);
    const old = readContent(content, offset, wanted);
    if (!mayOverlap(offset, wanted.bytes, target.offset, scalar.bytes)) return old;
    const seed = mix(mix(value.id, offset.id), target.offset.id);
    if (!isAlike) return guess(seed, { ...wanted, block: 0 }, [value, old]);
    if (value.id === ZERO.id && scalar.bytes === 1) return choose(equal(offset, target.offset), ZERO, old);
    // The offset may be that of another round of a loop, so data is not lost by comparing it.
    const isThere = isZero(guess(seed, { low: 0n, high: 1n, name: "", block: 0 }, []));
    return choose(and(isThere, guard()), asScalar(value, wanted), old);
  };
  return overlay(content, spanOf(target, number(scalar.bytes)), reader);
}

/** `change` gives an object as it is after a write. Where the address may be one of several, each changes only then. */
export function update(memory: Memory, address: Term, change: (content: Content, target: Target) => Content): Memory {
  let result = memory;
  for (const target of targetsOf(address)) {
    const old = contentOf(result, target.base);
    const changed = change(old, target);
    result = withContent(result, isTrue(target.guard) ? changed : joinContents(target.guard, changed, old));
  }
  return result;
}

export function store(memory: Memory, address: Term, scalar: Scalar, value: Term, guard: () => Term): Memory {
  return update(memory, address, (content, target) => {
    const at = constantIn(target.offset);
    return at === undefined
      ? withElement(content, target, scalar, value, guard)
      : withCell(content, { offset: Number(at), scalar, value });
  });
}

/** Writes `length` bytes, of which `source` counts the offsets from the first. */
export function fill(memory: Memory, address: Term, length: Term, source: Reader, layers = 0): Memory {
  return update(memory, address, (content, target) => {
    const reader: Reader = (offset, scalar) => {
      const own = subtract(offset, target.offset);
      // Where it starts is not known, as when bytes are appended. A field before that stays.
      const isBefore =
        constantIn(offset) !== undefined && constantIn(target.offset) === undefined ? below(own, ZERO) : FALSE;
      if (isTrue(isBefore)) return readContent(content, offset, scalar);
      return isFalse(isBefore)
        ? source(own, scalar)
        : choose(isBefore, readContent(content, offset, scalar), source(own, scalar));
    };
    return overlay(content, spanOf(target, length), reader, layers);
  });
}

export function layersAt(memory: Memory, address: Term): number {
  return Math.max(0, ...targetsOf(address).map(({ base }) => get(memory, keyOf(base))?.layers ?? 0));
}

function joinContents(condition: Term, a: Content, b: Content): Content {
  const only = (own: Content, other: Content): Cell[] => own.cells.filter((cell) => !other.cells.includes(cell));
  const differing = new Map([...only(b, a), ...only(a, b)].map((cell) => [cell.offset, cell]));
  const joined = [...differing.values()].map(({ offset, scalar }): Cell => {
    const [yes, no] = [a, b].map((content) => readContent(content, number(offset), scalar)) as [Term, Term];
    return { offset, scalar, value: shallow(choose(condition, yes, no), 0) };
  });
  const cells = [...a.cells.filter((cell) => b.cells.includes(cell)), ...joined].slice(-MOST_CELLS);
  const ends =
    a.ends === b.ends
      ? a.ends
      : new Map(
          [...new Set([...a.ends.keys(), ...b.ends.keys()])].map((start) => [
            start,
            shallow(choose(condition, endOfString(a, start), endOfString(b, start)), 0),
          ]),
        );
  if (a.reader === b.reader || a.layers + b.layers === 0) return { ...a, cells, ends };
  return bounded({
    base: a.base,
    cells,
    ends,
    reader: remembering((offset, scalar) => choose(condition, a.reader(offset, scalar), b.reader(offset, scalar))),
    changed: b.changed.reduce(withSpan, a.changed),
    layers: Math.max(a.layers, b.layers) + 1,
  });
}

export function joinMemories(condition: Term, a: Memory, b: Memory): Memory {
  return combine(a, b, "merge", (yes, no) => {
    const { base } = (yes ?? no) as Content;
    // Memory that only one path has made is not used on the other.
    const isMade =
      base.kind === "symbol" &&
      base.role.is === "object" &&
      base.role.lifetime === "heap" &&
      base.role.holds.is === "nothing";
    if (isMade && !(yes && no)) return yes ?? no;
    return joinContents(condition, yes ?? firstContent(base), no ?? firstContent(base));
  });
}

const LENGTH = mixText(0, "length");

/** Of the length of an untrusted string, its first byte. */
export function firstByteOf({ seed, operands: [first] }: SymbolTerm): SymbolTerm | undefined {
  return seed === LENGTH && first?.kind === "symbol" && first.role.is === "data" ? first : undefined;
}

/** What the bytes say of the string at an offset, where no write has told its length. It is taken to end in its object. */
export function lengthFromBytes(content: Content, offset: Term): Term {
  const first = readContent(content, offset, BYTE);
  if (first.kind === "symbol" && first.role.is === "input") return inputLength(first.operands[0] as Term);
  return derive(
    LENGTH,
    { ...LENGTHS, name: `the length of ${content.base.kind === "symbol" ? content.base.name : "a string"}` },
    first,
  );
}

export function endOfString(content: Content, start: number): Term {
  return content.ends.get(start) ?? plus(lengthFromBytes(content, number(start)), start);
}
