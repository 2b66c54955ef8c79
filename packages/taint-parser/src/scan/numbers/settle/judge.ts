// Whether untrusted data can break an obligation, and how sure that is.
import type { Confidence } from "../../findings.js";
import { UNKNOWN_EXTENT } from "../../parse/layout.js";
import { sizeOf, type Target, targetsOf } from "../domain/addresses.js";
import { all, and, atMost, below, or } from "../domain/conditions.js";
import { add, number, offsetOf, partsOf, subtract, ZERO } from "../domain/sums.js";
import { LENGTHS } from "../domain/symbols.js";
import { magnitude, type SymbolTerm, symbolsIn, TAINTED, type Term, UNTRUSTED } from "../domain/term.js";
import type { Model } from "../solver/solve.js";
import { type Question, search } from "./search.js";
import { unwrapped, wrapsIn } from "./wraps.js";

export interface Buffer {
  readonly name: string;
  readonly offset: Term;
  readonly size: Term | undefined;
  /** Only names tell that this is its size. */
  readonly isGuessed?: boolean;
}

export interface Breach {
  readonly fault: "overflow" | "unbounded" | "wraps" | "large";
  readonly confidence: Confidence;
  readonly buffer?: Buffer;
  readonly length: Term;
  readonly model: Model;
  /** Those of the access, the untrusted ones first. */
  readonly symbols: readonly SymbolTerm[];
  readonly wraps: boolean;
}

/** In a buffer whose size is not known, an access is reported if nothing keeps it below this. */
const LARGEST_PLAIN_EXTENT = 2n ** 16n - 1n;
/** An allocation whose size has 16 bits needs no check. */
const LARGEST_HARMLESS_ALLOCATION = 2n ** 20n;

const isUnknownPlace = (offset: Term): boolean =>
  [offsetOf(offset), ...partsOf(offset).map(([factor]) => factor)].some(
    (each) => magnitude(each) >= UNKNOWN_EXTENT / 2 && magnitude(each) < 2n ** 62n,
  );

function buffersOf({ base, offset, arrays }: Target, { extents }: Question): Buffer[] {
  const name = base.kind === "symbol" ? base.name : "a buffer";
  const inner = arrays.map(
    (array): Buffer => ({ name: array.view.name, offset: array.offset, size: number(array.bytes) }),
  );
  const size = sizeOf(base);
  if (size || inner.length > 0)
    return [...inner, ...(size ? [{ name, offset, size }] : [])].filter((each) => !isUnknownPlace(each.offset));
  if (isUnknownPlace(offset)) return [];
  for (const extent of extents()) {
    const start = targetsOf(extent.start).find((each) => each.base.id === base.id);
    if (start)
      return [{ name: extent.name, offset: subtract(offset, start.offset), size: extent.size, isGuessed: true }];
  }
  return [{ name, offset, size: undefined }];
}

function judgeBuffer(buffer: Buffer, guard: Term, question: Question): Breach | undefined {
  const { offset, size, isGuessed } = buffer;
  const { length, carries } = question;
  const access = [offset, length, ...(size ? [size] : [])];
  const labels = access.reduce((some, each) => some | each.labels, 0);
  const isFixed = access.every(({ low, high }) => low === high);
  if (
    !(labels & (size && !isGuessed ? TAINTED : UNTRUSTED)) &&
    !(isFixed && size && (carries?.labels ?? 0) & UNTRUSTED)
  )
    return undefined;
  // A string is taken to end in its buffer, unless the other side gives both the bytes and their number.
  const isGiven = size?.kind === "symbol" && size.role.is === "data";
  if (question.is === "read" && !isGiven && symbolsIn([offset]).some(walksString)) return undefined;
  const end = add(offset, length);
  // An unchecked byte is in most tables, and what a string's length leads to is in that string.
  const outside = size ? or(below(size, end), below(offset, ZERO)) : atMost(number(LARGEST_PLAIN_EXTENT), end);
  const found = search(all([outside, below(ZERO, length), guard]), access, question, !size);
  if (!found) return undefined;
  const { model, symbols, isChecked } = found;
  const hasData = symbols.some((each) => each.labels & UNTRUSTED && each.role.is !== "carried" && !isLength(each));
  if (!size && (isChecked || !hasData)) return undefined;
  if (found.confidence === "low" && !symbols.some(({ labels: own }) => own & UNTRUSTED)) return undefined;
  const confidence = !size ? "low" : isGuessed && found.confidence === "high" ? "medium" : found.confidence;
  const wraps = model.valueFor(or(wrapsIn(offset), wrapsIn(length))) !== 0n;
  return { fault: size ? "overflow" : "unbounded", confidence, buffer, length, model, symbols, wraps };
}

function walksString({ role, operands: [rounds] }: SymbolTerm): boolean {
  return (
    role.is === "carried" &&
    rounds?.kind === "symbol" &&
    rounds.role.is === "rounds" &&
    rounds.role.facts().walksString === true
  );
}

const isLength = ({ role, low, high }: SymbolTerm): boolean =>
  role.is !== "guess" && low >= -1n && high === LENGTHS.high;

function judgeAllocation(question: Question, reportsSize: boolean): Breach | undefined {
  const { length } = question;
  if (!(length.labels & UNTRUSTED)) return undefined;
  // Too small a buffer is worse than one that cannot be had.
  const tooSmall = search(and(wrapsIn(length), below(length, unwrapped(length))), [length], question);
  const wrapped = tooSmall ?? search(wrapsIn(length), [length], question);
  if (wrapped) {
    const confidence = !tooSmall && wrapped.confidence === "high" ? "medium" : wrapped.confidence;
    return { ...wrapped, confidence, fault: "wraps", length, wraps: true };
  }
  const large = reportsSize
    ? search(below(number(LARGEST_HARMLESS_ALLOCATION), length), [length], question)
    : undefined;
  if (!large || large.isChecked || large.symbols.some((each) => isLength(each) && each.role.is !== "data"))
    return undefined;
  // What is in memory already can mostly be allocated once more.
  const isSure = large.confidence !== "low" && !large.symbols.some(isLength);
  return { ...large, fault: "large", length, wraps: false, confidence: isSure ? "medium" : "low" };
}

/** `reportsSize`: an allocation must have a bound. */
export function judge(question: Question, reportsSize: boolean): Breach | undefined {
  if (question.is === "allocation") return judgeAllocation(question, reportsSize);
  let best: Breach | undefined;
  for (const target of targetsOf(question.address))
    for (const buffer of buffersOf(target, question)) {
      const breach = judgeBuffer(buffer, target.guard, question);
      if (breach?.confidence === "high") return breach;
      if (!best || breach?.confidence === "medium") best = breach ?? best;
    }
  return best;
}
