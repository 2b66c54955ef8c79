// A number is a term over symbols, with the integers of mathematics: C's wrapping is a node of its own. A condition is
// a term that is 0 or 1, and a pointer is a sum of an object and an offset. Terms never change, and equal ones have one id.
//
// After `m = n * 4; if (n > 64) return;`, with an `unsigned n`, m is wrap(4n) and the path's condition is n - 64 <= 0.
// The solver then finds that m is at most 256.
import type { Variable } from "../../parse/syntax.js";
import type { Trail } from "../../trail.js";
import type { Id } from "./identity.js";

export interface Range {
  readonly low: bigint;
  readonly high: bigint;
}

/** Labels, as bits. `DECIDED`: untrusted data chooses among its values, or says how often a loop has run. */
export const UNTRUSTED = 1;
export const DECIDED = 2;
/** It reads memory that was there before the function began. */
export const INPUT = 4;
export const TAINTED: number = UNTRUSTED | DECIDED;

/** How surely a term is an address. */
export const NUMBER = 0;
export const UNTYPED = 1;
export const POINTER = 2;

/** Its range holds whatever the symbols are. */
interface Node extends Range {
  readonly id: Id;
  readonly labels: number;
  /** Its levels with those within its symbols, and without. */
  readonly depth: number;
  readonly height: number;
  readonly points: number;
  /** Kept here once they are worked out. */
  sources: Sources | undefined;
}

/** Some of the symbols that may carry a label: those that give a value, and those that only choose one. */
export interface Sources {
  readonly values: readonly SymbolTerm[];
  readonly deciders: readonly SymbolTerm[];
}

export type Part = readonly [factor: bigint, atom: Atom];

/** The parts are in the order of their ids. With none, it is a constant. */
export interface Sum extends Node {
  readonly kind: "sum";
  readonly constant: bigint;
  readonly parts: readonly Part[];
}

/** `/` and `%` are C's. `>>` rounds down. */
export type Operator = "*" | "/" | "%" | "&" | "|" | "^" | "<<" | ">>";

export type Compound = Node & { readonly operands: readonly Term[] } & (
    | { readonly kind: "operation"; readonly operator: Operator }
    /** The operand, brought into the range by wrapping. With `isOverflow`, that is more than a change of sign. */
    | { readonly kind: "wrap"; readonly isOverflow: boolean }
    /** The operands of a choice are its condition, and its values for true and for false. */
    | { readonly kind: "choice" | "at-most-zero" | "is-zero" | "not" | "and" }
  );

/** A value in memory, as the code names and reads it. */
export interface Scalar extends Range {
  readonly bytes: number;
  readonly points: number;
  readonly name: string;
  /** The global or the field, for data that is kept between two entries into the program. */
  readonly cell?: string;
}

/** What an object holds before the code writes to it. */
export type Holds =
  | { readonly is: "nothing" | "zeros" | "data" | "strings" | "input" }
  | { readonly is: "text"; readonly text: string }
  | { readonly is: "table"; readonly range: Range };

/** What is known of a symbol of a loop. It is worked out when the solver first asks. */
export interface Facts {
  /** It holds in every round. */
  readonly always: Term;
  /** With it, the symbol has a value that a run really gives it. */
  readonly exactly: Term;
  /** Of its rounds: the loop goes along a string, and stops at its zero. */
  readonly walksString?: boolean;
}

export type Role =
  | { readonly is: "parameter"; readonly variable: Variable }
  /** What the caller has at the address that is the operand, and the length of the string there. */
  | { readonly is: "input"; readonly scalar: Scalar }
  | { readonly is: "input-length" }
  /** An address. The operand, if there is one, is the size. */
  | { readonly is: "object"; readonly holds: Holds; readonly lifetime: "stack" | "heap" | "static" }
  /** The address that is the operand, as the start of an array within an object. */
  | { readonly is: "view"; readonly bytes: number }
  /** The other side chooses it freely. With an operand, it lies at that offset of the bytes that its seed names. */
  | { readonly is: "data"; readonly isOffer?: false }
  /** How many bytes the other side offers to a call such as `read`, which returns this or its size, whichever is less. */
  | { readonly is: "data"; readonly isOffer: true }
  /** A function of the first operand that can give any value of its range, as `atoi` does of a text. */
  | { readonly is: "derived" }
  /** A trusted value that is not known. `name`: a constant of a missing header. `branch`: of an `#if`, or of a function pointer. */
  | { readonly is: "unknown"; readonly of?: "name" | "branch" }
  /** One that came through unknown or simplified code from the operands. */
  | { readonly is: "guess" }
  /** It is no value. It only says that its operands choose among the values of a guess. */
  | { readonly is: "decision" }
  /** At the head of a loop: a variable, and how many rounds are done. */
  | { readonly is: "carried" | "rounds"; readonly facts: () => Facts };

export interface SymbolTerm extends Node {
  readonly kind: "symbol";
  readonly role: Role;
  /** Its identity apart from its operands. */
  readonly seed: Id;
  readonly operands: readonly Term[];
  readonly name: string;
  /** The block that made it. Each call and each round makes it anew. Absent for one that all share. */
  readonly block: number | undefined;
  /** Of untrusted data: how it came here. */
  readonly trail: Trail;
}

export type Atom = Compound | SymbolTerm;
export type Term = Sum | Atom;

export function childrenOf(term: Term): readonly Term[] {
  return term.kind === "sum" ? term.parts.map(([, atom]) => atom) : term.operands;
}

export function constantIn({ low, high }: Term): bigint | undefined {
  return low === high ? low : undefined;
}

/** Each term below these once, a parent before its children. Where `visit` gives false, they are left out. */
export function walk(terms: readonly Term[], visit: (term: Term) => boolean): void {
  const seen = new Set<Id>();
  const pending = terms.toReversed();
  for (let term = pending.pop(); term; term = pending.pop()) {
    if (seen.has(term.id)) continue;
    seen.add(term.id);
    if (visit(term)) for (const child of childrenOf(term)) pending.push(child);
  }
}

/** Not those within other symbols. */
export function symbolsIn(terms: readonly Term[]): SymbolTerm[] {
  const symbols: SymbolTerm[] = [];
  walk(terms, (term) => term.kind !== "symbol" || symbols.push(term) < 0);
  return symbols;
}

export const lesser = (a: bigint, b: bigint): bigint => (a < b ? a : b);
export const greater = (a: bigint, b: bigint): bigint => (a > b ? a : b);
export const magnitude = (a: bigint): bigint => (a < 0n ? -a : a);

export function floorDivide(a: bigint, b: bigint): bigint {
  const quotient = a / b;
  return a % b !== 0n && a < 0n !== b < 0n ? quotient - 1n : quotient;
}

export function commonDivisor(a: bigint, b: bigint): bigint {
  return b === 0n ? magnitude(a) : commonDivisor(b, a % b);
}
