// What one object holds: its cells at known offsets, and a reader for all other bytes. Each write at an unknown
// offset, or of many bytes, wraps the reader before it.
//
// After `read(fd, &h, 8); h.kind = 1;` the cell at 0 is 1, and the reader gives untrusted data for offset 4.

import { choose, equal } from "./conditions.js";
import { mix, mixText } from "./identity.js";
import { asScalar, firstReader, type Reader, remembering, seedOf, unknownReader } from "./readers.js";
import { once, shallow } from "./substitute.js";
import { number, offsetOf, partsOf, plus, subtract } from "./sums.js";
import { BYTE, derive, guess, inputLength, LENGTHS } from "./symbols.js";
import { type Atom, commonDivisor, constantIn, type Scalar, type SymbolTerm, type Term } from "./term.js";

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

/** Past these, what an object holds is known only by its labels. */
const MOST_LAYERS = 16;
const MOST_CELLS = 96;
const MOST_CELLS_AT_UNKNOWN_OFFSET = 8;
const MOST_SPANS = 6;
const NO_ENDS: Content["ends"] = new Map();

export const overlap = (a: Span, b: Span): boolean => a.from < b.to && b.from < a.to;
export const spanOfCell = ({ offset, scalar }: Cell): Span => ({ from: offset, to: offset + scalar.bytes });

export function firstContent(base: Atom): Content {
  const holds = base.kind === "symbol" && base.role.is === "object" ? base.role.holds : undefined;
  const ends = holds?.is === "text" ? new Map([[0, number(`${holds.text}\0`.indexOf("\0"))]]) : NO_ENDS;
  return { base, cells: [], ends, reader: firstReader(base), changed: [], layers: 0 };
}

/** Two elements of an array of structs overlap only in the same field. */
export function mayOverlap(a: Term, aBytes: number, b: Term, bBytes: number): boolean {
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

export function joinContents(condition: Term, a: Content, b: Content): Content {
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
