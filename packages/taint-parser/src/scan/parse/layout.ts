// Where the fields of a struct lie, as GCC puts them on a 64-bit machine.
import { bytesOf, type CType, type Member, type Struct } from "./types.js";

/** What is not known is given this much room, so that it overlaps nothing. No real offset is as large. */
export const UNKNOWN_EXTENT: number = 2 ** 36;
/** The fields of a struct that is not known get one of this many places, by their names. */
const UNKNOWN_PLACES = 1021;
const BITS_PER_BYTE = 8;

export interface Declaration {
  /** Absent for a struct or union whose fields are the outer one's own. */
  readonly name?: string;
  readonly type: CType;
  readonly bits?: number;
}

function alignmentOf(type: CType): number {
  if (type.kind === "array") return alignmentOf(type.to);
  return type.kind === "struct" ? (type.layout()?.alignment ?? 1) : (bytesOf(type) ?? 1);
}

/** Its size or, where that is not known, a distance that keeps its elements apart. */
export function extentOf(type: CType): number {
  if (type.kind === "array") return type.length === undefined ? UNKNOWN_EXTENT : type.length * extentOf(type.to);
  return (
    bytesOf(type) ??
    (type.kind === "struct" ? type.layout()?.extent : undefined) ??
    UNKNOWN_EXTENT * (UNKNOWN_PLACES + 1)
  );
}

function placeByName(name: string): number {
  return (
    UNKNOWN_EXTENT * (1 + [...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % UNKNOWN_PLACES, 0))
  );
}

export function offsetOf(type: CType, name: string): number {
  const field = type.kind === "struct" ? type.layout()?.fields.find((each) => each.name === name) : undefined;
  return field?.offset ?? placeByName(name);
}

const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

export function structOf(members: readonly Declaration[], isUnion: boolean, isPacked: boolean): Struct {
  const fields: Member[] = [];
  let [bit, end, alignment, isKnown] = [0, 0, 1, true];
  for (const [at, { name, type, bits }] of members.entries()) {
    const isOpen = type.kind === "array" && type.length === undefined && at === members.length - 1 && !type.hasLength;
    const size = isOpen ? 0 : bytesOf(type);
    const own = isPacked ? 1 : alignmentOf(type);
    const unit = own * BITS_PER_BYTE;
    const fitsUnit = bits && (isPacked || (bit % unit) + bits <= unit);
    bit = isUnion ? 0 : fitsUnit ? bit : roundUp(bit, unit);
    // Bit fields share their bytes, and are kept apart all the same.
    const offset = bits === undefined ? bit / BITS_PER_BYTE : placeByName(name ?? "");
    if (name !== undefined)
      fields.push({ name, offset, type: bits && type.kind === "number" ? { ...type, bits } : type });
    else if (type.kind === "struct")
      for (const inner of type.layout()?.fields ?? []) fields.push({ ...inner, offset: offset + inner.offset });
    bit += bits ?? (size ?? Math.min(extentOf(type), UNKNOWN_EXTENT)) * BITS_PER_BYTE;
    [end, alignment, isKnown] = [Math.max(end, bit), Math.max(alignment, own), isKnown && size !== undefined];
  }
  const extent = roundUp(end / BITS_PER_BYTE, alignment);
  return { fields, bytes: isKnown ? extent : undefined, extent, alignment, isUnion };
}
