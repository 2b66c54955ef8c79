// One pass over one function: its state, and what it has noted so far.
import { memo } from "../../../memo.js";
import type { Callees } from "../../call-graph/callees.js";
import { get, set } from "../../int-map.js";
import type { Limits } from "../../limits.js";
import type { Body, Call, Expression, Variable } from "../../parse/syntax.js";
import { bytesOf, type CType } from "../../parse/types.js";
import type { Rules } from "../../rules/compile-rules.js";
import type { Step } from "../../trail.js";
import { sizeOf, targetsOf } from "../domain/addresses.js";
import { type Id, mix, mixText } from "../domain/identity.js";
import { load, type Memory, store } from "../domain/memory.js";
import { wrap } from "../domain/operations.js";
import { countTerms, shallow } from "../domain/substitute.js";
import { add, number } from "../domain/sums.js";
import { DATA, type Description, object, symbol, UNKNOWN } from "../domain/symbols.js";
import type { Role } from "../domain/term.js";
import { constantIn, type Scalar, type SymbolTerm, type Term } from "../domain/term.js";
import type { Globals } from "./globals.js";
import { guardOf, keepsWithin, type Path, valueOn } from "./path.js";
import { rangeOf, scalarOf } from "./scalars.js";
import { assuming, START, type State } from "./state.js";
import type { CallRecord, Enclosing, Extent, Kept, Obligation, Summary } from "./summary.js";

export interface Program {
  readonly rules: Rules;
  readonly callees: Callees;
  readonly globals: Globals;
  readonly limits: Limits;
  /** It is called in several places, and the outside does not enter there. */
  readonly isShared: (body: Body) => boolean;
  readonly summaries: ReadonlyMap<Body, Summary>;
}

/** What stays the same over the passes of a function, so that a symbol keeps its identity. */
export interface Subject {
  readonly body: Body;
  readonly seed: Id;
  readonly numbers: Map<Expression | Variable, number>;
  /** The variables whose address is taken. */
  readonly addressed: ReadonlySet<Variable>;
}

/** Expressions and calls hold each other, so each finds the other here. */
export interface Semantics {
  evaluate(execution: Execution, expression: Expression): Term;
  call(execution: Execution, call: Call, args: readonly Term[]): Term;
}

/** A character that a loop has read. */
export interface CharacterRead {
  readonly address: Term;
  readonly value: Term;
}

const seeds = new WeakMap<Body, Id>();

/** The solver's order of work follows the ids. So a body keeps its own when lines move, unless it has no name. */
export function seedOf(body: Body): Id {
  const { name, line, source, calls } = body;
  return memo(seeds, body, () => mixText(mixText(name ? 0 : line + calls.length, name), source.file));
}

export class Execution {
  /** Undefined where no path leads. */
  state: State | undefined = START;
  block = 0;
  loop: Enclosing | undefined;
  readonly obligations: Obligation[] = [];
  readonly calls: CallRecord[] = [];
  readonly kept: Kept[] = [];
  readonly extents = new Map<Id, Extent>();
  readonly characters: CharacterRead[] = [];
  /** Where each cell was last stored. */
  readonly stores = new Map<string, Step>();
  /** It has called a function that had no summary yet. */
  lacksSummary = false;
  isSimplified = false;
  private readonly terms = countTerms();

  constructor(
    readonly program: Program,
    readonly subject: Subject,
    readonly semantics: Semantics,
  ) {}

  get isLarge(): boolean {
    const { calls, termsFromCalls } = this.program.limits;
    return this.subject.body.calls.length > calls || this.terms() > termsFromCalls;
  }

  evaluate(expression: Expression): Term {
    return this.semantics.evaluate(this, expression);
  }

  numberOf(thing: Expression | Variable): number {
    const { numbers } = this.subject;
    return memo(numbers, thing, () => numbers.size);
  }

  /** `part` keeps apart several symbols of one expression. */
  seedOf(thing: Expression | Variable, part = 0): Id {
    return mix(this.subject.seed + part, this.numberOf(thing));
  }

  unknown(thing: Expression | Variable, description: Description, part = 0): SymbolTerm {
    return symbol(this.seedOf(thing, part), UNKNOWN, { ...description, block: this.block });
  }

  /** New untrusted data, from a call of `name`. */
  data(at: Call, description: Description, name: string, part = 0, role: Role = DATA): SymbolTerm {
    const trail = { ...this.step("source", at.line, `${name} gives untrusted data`), call: { id: at.id, name } };
    return symbol(this.seedOf(at, part), role, { ...description, block: this.block, trail });
  }

  step(kind: Step["kind"], line: number, name: string): Step {
    return { kind, body: this.subject.body, line, name };
  }

  isInMemory(variable: Variable): boolean {
    const { kind } = variable.type;
    return (
      variable.storage === "global" || kind === "array" || kind === "struct" || this.subject.addressed.has(variable)
    );
  }

  addressOf(variable: Variable): Term {
    if (variable.storage === "global") return this.program.globals.addressOf(variable);
    const bytes = bytesOf(variable.type);
    const size = bytes === undefined ? undefined : number(bytes);
    return object(this.seedOf(variable), { is: "nothing" }, "stack", { name: variable.name, block: 0 }, size);
  }

  get(variable: Variable): Term {
    const value = get(this.state?.variables, this.numberOf(variable));
    return value ? this.here(value) : this.unknown(variable, scalarOf(variable.type, variable.name));
  }

  private here(value: Term): Term {
    return this.state ? valueOn(this.state.path, value) : value;
  }

  set(variable: Variable, value: Term): void {
    if (this.state)
      this.state = {
        ...this.state,
        variables: set(this.state.variables, this.numberOf(variable), shallow(value, this.block)),
      };
  }

  get memory(): Memory {
    return this.state?.memory;
  }

  set memory(memory: Memory) {
    if (this.state) this.state = { ...this.state, memory };
  }

  load(address: Term, scalar: Scalar): Term {
    return this.here(load(this.memory, address, scalar));
  }

  store(address: Term, scalar: Scalar, value: Term): void {
    if (this.state)
      this.memory = store(this.memory, address, scalar, shallow(value, this.block), guardOf(this.state.path));
  }

  /** The value as that type holds it. With `isOverflow`, a value that does not fit is lost, and not only of another sign. */
  fit(value: Term, type: CType, isOverflow: boolean): Term {
    if (type.kind !== "number") return value;
    const range = rangeOf(type);
    return this.state && keepsWithin(this.state.path, value, range) ? value : wrap(value, range, isOverflow);
  }

  convert(value: Term, from: CType, to: CType): Term {
    return this.fit(value, to, to.kind === "number" && to.bytes < (bytesOf(from) ?? 0));
  }

  assume(condition: Term): void {
    this.state = assuming(this.state, condition);
  }

  oblige(obligation: Omit<Obligation, "path" | "loop">): void {
    const path = this.state?.path;
    if (path && !isPlainlyMet(obligation, path)) this.obligations.push({ ...obligation, path, loop: this.loop });
  }
}

/** Many accesses are of a buffer whose size is a constant here, at a constant offset or right after a check. */
function isPlainlyMet({ is, address, length }: Pick<Obligation, "is" | "address" | "length">, path: Path): boolean {
  if (is === "allocation") return constantIn(length) !== undefined;
  const fits = (offset: Term, bytes: bigint | undefined): boolean =>
    bytes !== undefined &&
    keepsWithin(path, offset, { low: 0n, high: bytes }) &&
    keepsWithin(path, add(offset, length), { low: 0n, high: bytes });
  return targetsOf(address).every(({ base, offset, arrays }) => {
    const size = sizeOf(base);
    return fits(offset, size && constantIn(size)) && arrays.every((array) => fits(array.offset, BigInt(array.bytes)));
  });
}
