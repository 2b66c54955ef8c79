// The leaves of terms. Labels start here.
import type { Trail } from "../../trail.js";
import { choose, isCondition } from "./conditions.js";
import { type Id, mix, mixText } from "./identity.js";
import { add, linear, number, offsetOf, partsOf } from "./sums.js";
import {
  childrenOf,
  constantIn,
  DECIDED,
  type Holds,
  INPUT,
  NUMBER,
  POINTER,
  type Range,
  type Role,
  type Scalar,
  type Sources,
  type SymbolTerm,
  TAINTED,
  type Term,
  UNTRUSTED,
  UNTYPED,
} from "./term.js";

export const ADDRESSES: Range = { low: 0n, high: 2n ** 47n };
/** An object is never at the null pointer. */
const OBJECTS: Range = { low: 4096n, high: ADDRESSES.high };
/** Of a string in memory. Adding a few of these does not wrap. */
export const LENGTHS: Range = { low: 0n, high: 2n ** 28n };
export const BYTE: Scalar = { low: 0n, high: 255n, bytes: 1, points: NUMBER, name: "a byte" };
/** A guess keeps this many symbols of what it stands for. */
const MOST_SOURCES = 5;
const DEEPEST_CHOICE = 12;
const SYMBOL = mixText(0, "symbol");

export interface Description extends Range {
  readonly name: string;
  readonly points?: number;
  readonly block?: number;
  readonly trail?: Trail;
}

const labelsOf = (terms: readonly Term[]): number => terms.reduce((all, { labels }) => all | labels, 0);

function labelsFor({ is }: Role, operands: readonly Term[]): number {
  if (is === "data") return UNTRUSTED;
  if (is === "object" || is === "unknown") return 0;
  if (is === "rounds" || is === "decision")
    return (labelsOf(operands) & TAINTED && DECIDED) | (labelsOf(operands) & INPUT);
  if (is !== "input" && is !== "input-length") return labelsOf(operands);
  // An untrusted index does not make a table's content untrusted. A pointer that came with such data does.
  return INPUT | (labelsOf(pointersIn(operands[0] as Term)) & UNTRUSTED);
}

function pointersIn(address: Term): Term[] {
  return partsOf(address).flatMap(([, atom]) =>
    atom.kind !== "symbol" || !atom.points ? [] : atom.role.is === "view" ? pointersIn(atom.operands[0] as Term) : atom,
  );
}

export function symbol(seed: Id, role: Role, description: Description, operands: readonly Term[] = []): SymbolTerm {
  const { low, high, name, points = NUMBER, block, trail } = description;
  // The operands of these are known only after the loop.
  const isApart = role.is === "carried" || role.is === "rounds";
  // A seed is often the id of another term, from which the symbol must differ.
  let [id, depth] = [mix(seed, SYMBOL), 0];
  for (const operand of operands) {
    if (!isApart) id = mix(id, operand.id);
    depth = Math.max(depth, operand.depth + 1);
  }
  const labels = labelsFor(role, operands);
  return {
    kind: "symbol",
    id,
    low,
    high,
    labels,
    depth,
    height: role.is === "view" ? (operands[0] as Term).height + 1 : 0,
    points,
    sources: undefined,
    role,
    seed,
    operands,
    name,
    block,
    trail,
  };
}

export const UNKNOWN: Role = { is: "unknown" };
export const DATA: Role = { is: "data" };
const GUESS: Role = { is: "guess" };

const DECISION: Role = { is: "decision" };

const NO_SOURCES: Sources = { values: [], deciders: [] };

/** The untrusted and the simple ones first. */
function united(a: readonly SymbolTerm[], b: readonly SymbolTerm[]): readonly SymbolTerm[] {
  if (a.length === 0 || a === b) return b;
  if (b.length === 0) return a;
  const added = b.filter((each) => !a.some(({ id }) => id === each.id));
  if (added.length === 0) return a;
  const all = [...a, ...added];
  return all.length <= MOST_SOURCES
    ? all
    : all.sort((x, y) => (y.labels & UNTRUSTED) - (x.labels & UNTRUSTED) || x.depth - y.depth).slice(0, MOST_SOURCES);
}

function sourcesIn(term: Term): Sources {
  if (term.sources) return term.sources;
  const is = term.kind === "symbol" ? term.role.is : undefined;
  if (is === "object" || is === "unknown") term.sources = NO_SOURCES;
  else if (term.kind === "symbol" && is !== "guess" && is !== "decision")
    term.sources = { values: [term], deciders: NO_SOURCES.deciders };
  else {
    const all = sourcesAmong(childrenOf(term));
    const decides = (is === "decision" || isCondition(term)) && all.values.length > 0;
    term.sources = decides ? { values: NO_SOURCES.values, deciders: united(all.values, all.deciders) } : all;
  }
  return term.sources;
}

export function sourcesAmong(terms: readonly Term[]): Sources {
  let all = NO_SOURCES;
  for (const term of terms) {
    const own = sourcesIn(term);
    const [values, deciders] = [united(all.values, own.values), united(all.deciders, own.deciders)];
    if (values === own.values && deciders === own.deciders) all = own;
    else if (values !== all.values || deciders !== all.deciders) all = { values, deciders };
  }
  return all;
}

/** As the operands of a symbol that stands for these terms. */
export function sourcesOf(terms: readonly Term[]): readonly SymbolTerm[] {
  const { values, deciders } = sourcesAmong(terms);
  return deciders.length === 0 ? values : [...values, symbol(11, DECISION, { low: 0n, high: 1n, name: "" }, deciders)];
}

export function guess(seed: Id, description: Description, from: readonly Term[]): SymbolTerm {
  return symbol(seed, GUESS, description, sourcesOf(from));
}

/** Stands for a term that has grown too large. A pointer keeps its object, and a value its range and labels. */
export function simplified(term: Term, block: number | undefined): Term {
  const kept = partsOf(term).filter(([, atom]) => atom.kind === "symbol" && atom.points === POINTER);
  const rest = linear(
    offsetOf(term),
    partsOf(term).filter((part) => !kept.includes(part) && kept[0]?.[1] !== part[1]),
  );
  const { low, high, points } = rest;
  if (low === high) return term;
  return add(linear(0n, kept), guess(rest.id, { low, high, points, name: "", block }, [rest]));
}

/** `from` is one byte of the text, or the number, that it is a function of. `others` only tell it from its like. */
export function derive(seed: Id, description: Description, from: Term, others: readonly Term[] = []): Term {
  if (from.kind === "choice" && from.depth <= DEEPEST_CHOICE) {
    const [condition, yes, no] = from.operands as [Term, Term, Term];
    return choose(condition, derive(seed, description, yes, others), derive(seed, description, no, others));
  }
  // Of a zero byte or number, each of these functions gives zero.
  if (constantIn(from) === 0n && description.low <= 0n) return number(0);
  return symbol(seed, { is: "derived" }, description, [from, ...others]);
}

export function object(
  seed: Id,
  holds: Holds,
  lifetime: Extract<Role, { is: "object" }>["lifetime"],
  description: Omit<Description, keyof Range>,
  size?: Term,
): SymbolTerm {
  return symbol(
    seed,
    { is: "object", holds, lifetime },
    { ...description, ...OBJECTS, points: POINTER },
    size ? [size] : [],
  );
}

export function view(address: Term, bytes: number, name: string): SymbolTerm {
  return symbol(mix(2, bytes), { is: "view", bytes }, { ...OBJECTS, points: POINTER, name }, [address]);
}

export function input(address: Term, scalar: Scalar): SymbolTerm {
  const { low, high, name, points, bytes } = scalar;
  return symbol(
    mix(3 + Number(low < 0n), points === UNTYPED ? 0 : bytes),
    { is: "input", scalar },
    { low, high, name, points },
    [address],
  );
}

export function inputLength(address: Term): SymbolTerm {
  return symbol(5, { is: "input-length" }, { ...LENGTHS, name: "its length" }, [address]);
}
