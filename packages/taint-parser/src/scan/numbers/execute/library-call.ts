// A call of a function that the rules know, with the ways to read and write through its arguments.
import { type Call, nameOf } from "../../parse/syntax.js";
import { type CType, pointeeOf, SIZE, UNKNOWN } from "../../parse/types.js";
import { followedBy } from "../../trail.js";
import { choose, equal, min } from "../domain/conditions.js";
import { fill } from "../domain/memory.js";
import { dataReader, type Reader, unknownReader } from "../domain/readers.js";
import { lengthOf, withLength } from "../domain/strings.js";
import { plus, ZERO } from "../domain/sums.js";
import { ADDRESSES, BYTE, type Description, LENGTHS, object } from "../domain/symbols.js";
import type { Holds, Range, SymbolTerm, Term } from "../domain/term.js";
import type { Execution } from "./execution.js";
import { rangeOf, scalarOf, textOf } from "./scalars.js";

export type Slot = number | "return" | undefined;

export class LibraryCall {
  result: Term | undefined;
  /** The arguments whose access a propagator has told more exactly than the size in a sink does. */
  readonly settled = new Set<Slot>();
  private parts = 0;

  constructor(
    readonly execution: Execution,
    readonly call: Call,
    readonly name: string,
    readonly args: readonly Term[],
  ) {}

  value(slot: Slot): Term {
    return (typeof slot === "number" && this.args[slot]) || ZERO;
  }

  type(slot: Slot): CType {
    return (typeof slot === "number" && this.call.args[slot]?.type) || UNKNOWN;
  }

  text(slot: Slot): string {
    const written = typeof slot === "number" ? this.call.args[slot] : undefined;
    return written ? textOf(written) : "";
  }

  /** An argument as a `size_t`. */
  size(slot: Slot): Term {
    return this.execution.convert(this.value(slot), this.type(slot), SIZE);
  }

  length(slot: Slot): Term {
    return lengthOf(this.execution.memory, this.value(slot));
  }

  firstByte(slot: Slot): Term {
    return this.execution.load(this.value(slot), BYTE);
  }

  pointee(slot: Slot): Term {
    return this.execution.load(this.value(slot), scalarOf(pointeeOf(this.type(slot)), this.text(slot)));
  }

  setPointee(slot: Slot, value: Term): void {
    const type = pointeeOf(this.type(slot));
    this.execution.store(this.value(slot), scalarOf(type, this.text(slot)), this.execution.convert(value, type, type));
  }

  describe(range: Range = rangeOf(this.call.type), name = `${this.name}()`): Description {
    return { low: range.low, high: range.high, name, block: this.execution.block };
  }

  /** A new one each time. */
  seed(): number {
    return this.execution.seedOf(this.call, ++this.parts);
  }

  unknown(range?: Range): SymbolTerm {
    return this.execution.unknown(this.call, this.describe(range), ++this.parts);
  }

  data(range?: Range, name?: string): SymbolTerm {
    return this.execution.data(this.call, this.describe(range, name), this.name, ++this.parts);
  }

  /** What a call such as `read` returns: from `low` up to its `size`, as the other side likes. */
  countRead(low: bigint, size: Term | undefined): Term {
    const description = this.describe({ low, high: LENGTHS.high }, `what ${this.name} returns`);
    const offer = this.execution.data(this.call, description, this.name, ++this.parts, { is: "data", isOffer: true });
    return size ? min(offer, size) : offer;
  }

  dataReader(): Reader {
    return dataReader(this.data(BYTE));
  }

  unknownReader(from: readonly Term[] = []): Reader {
    return unknownReader(this.seed(), this.execution.block, from);
  }

  allocate(holds: Holds, size?: Term): Term {
    const { execution, call, name } = this;
    const trail = holds.is === "data" ? this.data().trail : undefined;
    return object(
      this.seed(),
      holds,
      "heap",
      { name: `the memory from ${name} on line ${call.line}`, block: execution.block, trail },
      size,
    );
  }

  /** With no length, it may write all that the buffer has. */
  write(address: Term, length: Term | undefined, source: Reader, layers = 0): void {
    const { execution } = this;
    execution.memory = fill(execution.memory, address, length ?? plus(ZERO, ADDRESSES.high), source, layers);
  }

  /** Notes the copy in the path of the data that `source` gives. */
  copied(source: Reader, to: Slot): Reader {
    const written = typeof to === "number" ? this.call.args[to] : undefined;
    const step = this.execution.step(
      "copy",
      this.call.line,
      `${this.name} puts it in ${(written && nameOf(written)) ?? "new memory"}`,
    );
    return (offset, scalar) => {
      const value = source(offset, scalar);
      return value.kind === "symbol" && value.trail
        ? { ...value, sources: undefined, trail: followedBy(value.trail, step) }
        : value;
    };
  }

  writeString(address: Term, length: Term, source: Reader, layers = 0): void {
    const ended: Reader = (offset, scalar) =>
      scalar.bytes === 1 && offset.low !== offset.high
        ? choose(equal(offset, length), ZERO, source(offset, scalar))
        : source(offset, scalar);
    this.write(address, plus(length, 1), ended, layers);
    this.execution.memory = withLength(this.execution.memory, address, length);
  }

  oblige(is: "read" | "write", address: Term, length: Term, more: { carries?: Term; rule?: string } = {}): void {
    const { execution, call, name } = this;
    if (more.rule || execution.program.rules.reports.size)
      execution.oblige({
        is,
        address,
        length,
        step: execution.step("use", call.line, name),
        expression: call,
        ...more,
      });
  }
}
