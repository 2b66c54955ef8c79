// As much of C's types as the analysis needs: what is signed, what points, and how large a buffer is.

export interface Member {
  readonly name: string;
  readonly type: CType;
  readonly offset: number;
}

export interface Struct {
  readonly fields: readonly Member[];
  /** Absent where that of a field is not known. See `extentOf`. */
  readonly bytes?: number;
  readonly extent: number;
  readonly alignment: number;
  readonly isUnion: boolean;
}

export type CType =
  | {
      readonly kind: "number";
      readonly bytes: number;
      readonly sign: "signed" | "unsigned" | "either";
      /** Of a bit field. */
      readonly bits?: number;
      readonly isFloat?: boolean;
    }
  | { readonly kind: "pointer"; readonly to: CType }
  /** With `hasLength` and no `length`, that is written, and its value is not known. */
  | { readonly kind: "array"; readonly to: CType; readonly length?: number; readonly hasLength?: boolean }
  /** Its fields are looked up when they are needed, since a struct may be defined after a pointer to it. */
  | { readonly kind: "struct"; readonly tag: string; readonly layout: () => Struct | undefined }
  | { readonly kind: "function"; readonly returns: CType }
  | { readonly kind: "unknown" };

/** Of a pointer, a `long` and a `size_t`. */
const WORD_BYTES = 8;
const BITS_PER_BYTE = 8;

export const UNKNOWN: CType = { kind: "unknown" };
export const INT: CType = { kind: "number", bytes: 4, sign: "signed" };
export const UNSIGNED: CType = { kind: "number", bytes: 4, sign: "unsigned" };
export const SIZE: CType = { kind: "number", bytes: WORD_BYTES, sign: "unsigned" };
export const LONG: CType = { kind: "number", bytes: WORD_BYTES, sign: "signed" };
/** A plain `char` is signed on x86 and unsigned on Arm. */
export const CHAR: CType = { kind: "number", bytes: 1, sign: "either" };

const FIXED_WIDTH = /^_{0,2}(u?)(?:_?int|(?<=u)|s|i)(8|16|32|64)(?:_t)?$/;
const SIGNED_WORDS = /^(?:ssize_t|off_t|off64_t|ptrdiff_t|intptr_t|intmax_t|time_t)$/;
const UNSIGNED_WORDS = /^(?:size_t|uintptr_t|uintmax_t|vaddr_t|paddr_t)$/;

/** The type of `unsigned long`, `uint8_t` and the like. Headers that define them are seldom in the folder. */
export function standardType(written: string): CType | undefined {
  const [, unsigned, bits] = FIXED_WIDTH.exec(written) ?? [];
  if (bits) return { kind: "number", bytes: Number(bits) / BITS_PER_BYTE, sign: unsigned ? "unsigned" : "signed" };
  if (UNSIGNED_WORDS.test(written)) return SIZE;
  if (SIGNED_WORDS.test(written)) return LONG;
  if (written === "char" || written === "void") return CHAR;
  if (written === "bool" || written === "_Bool") return { kind: "number", bytes: 1, sign: "unsigned" };
  const words = written.replace(/^u_?(?=(?:char|short|int|long)$)/, "unsigned ").split(/\s+/);
  if (!words.every((word) => /^(?:(?:un)?signed|char|short|int|long|float|double)$/.test(word))) return undefined;
  const has = (word: string): boolean => words.includes(word);
  const bytes = has("char") ? 1 : has("short") ? 2 : has("long") || has("double") ? WORD_BYTES : 4;
  return {
    kind: "number",
    bytes,
    sign: has("unsigned") ? "unsigned" : "signed",
    isFloat: has("float") || has("double"),
  };
}

export function points(type: CType): type is Extract<CType, { to: CType }> {
  return type.kind === "pointer" || type.kind === "array";
}

export function pointeeOf(type: CType): CType {
  return points(type) ? type.to : UNKNOWN;
}

/** A pointer to a struct. It links the program's own objects, and is seldom data. */
export function isLink(type: CType): boolean {
  return type.kind === "pointer" && (type.to.kind === "struct" || type.to.kind === "function");
}

export function isSigned(type: CType): boolean {
  return type.kind === "number" && type.sign === "signed";
}

export function bytesOf(type: CType): number | undefined {
  if (type.kind === "number") return type.bytes;
  if (type.kind === "pointer") return WORD_BYTES;
  if (type.kind === "struct") return type.layout()?.bytes;
  if (type.kind !== "array" || type.length === undefined) return undefined;
  const each = bytesOf(type.to);
  return each === undefined ? undefined : each * type.length;
}

/** The type in which C computes with, or compares, two numbers. */
export function commonType(a: CType, b: CType): CType {
  if (a.kind !== "number" || b.kind !== "number") return UNKNOWN;
  if (a.isFloat || b.isFloat) return a.isFloat ? a : b;
  const [left, right] = [a, b].map((each) => (each.bytes < 4 || (each.bits ?? 32) < 32 ? INT : each)) as [
    typeof a,
    typeof b,
  ];
  if (left.bytes !== right.bytes) return left.bytes > right.bytes ? left : right;
  return isSigned(left) ? right : left;
}
