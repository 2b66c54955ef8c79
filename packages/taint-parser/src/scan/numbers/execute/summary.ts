// What a function does, and what it needs, in terms of its parameters and the memory that it was given.

import { entriesOf } from "../../int-map.js";
import type { Limits } from "../../limits.js";
import type { Body, Call, Expression } from "../../parse/syntax.js";
import type { Step } from "../../trail.js";
import { isOnStack, targetsOf } from "../domain/addresses.js";
import { all, conjunctsOf, isZero } from "../domain/conditions.js";
import { blurred, type Content } from "../domain/content.js";
import type { Memory } from "../domain/memory.js";
import { guess, simplified } from "../domain/symbols.js";
import { constantIn, type Term, walk } from "../domain/term.js";
import { conditionsOf, type Path } from "./path.js";
import type { State } from "./state.js";

/** A loop that an access or a call lies in. */
export interface Enclosing {
  readonly line: number;
  readonly rounds: () => Term;
  readonly outer: Enclosing | undefined;
}

interface Site {
  readonly path: Path;
  readonly loop: Enclosing | undefined;
}

/** `0 <= offset` and `offset + length <= size`, for the object at `address`. An allocation has only a length. */
export interface Obligation extends Site {
  readonly is: "read" | "write" | "allocation";
  readonly address: Term;
  readonly length: Term;
  /** A byte of what is written. Untrusted data must fit though its size is a constant. */
  readonly carries?: Term;
  readonly step: Step;
  readonly expression: Expression;
  /** The sink's own. */
  readonly rule?: string;
  /** It is of one value, and not of a run of bytes that a library function moves. */
  readonly isPiece?: boolean;
}

/** An obligation that the callers take on as their own. It arises where `guard` holds. */
export interface Piece extends Pick<Obligation, "is" | "address" | "length"> {
  readonly guard: Term;
}

export interface CallRecord extends Site {
  readonly call: Call;
  readonly callee: Body;
  readonly args: readonly Term[];
  readonly memory: Memory;
}

/** A value that stays in a global or a field. `pointee` is a byte of what it points to. */
export interface Kept {
  readonly cell: string;
  readonly address: Term;
  readonly value: Term;
  readonly pointee: Term | undefined;
  readonly path: Path;
  readonly step: Step;
}

/** The size that travels with a pointer: the next parameter, an end pointer, or a field beside it. */
export interface Extent {
  readonly start: Term;
  readonly size: Term;
  readonly name: string;
}

export interface Effects {
  /** When it returns. */
  readonly returns: Term;
  readonly result: Term;
  readonly writes: readonly Content[];
}

export interface Summary {
  /** Absent for one that never returns. */
  readonly effects: Effects | undefined;
  readonly obligations: readonly Obligation[];
  readonly pieces: readonly Piece[];
  readonly calls: readonly CallRecord[];
  readonly kept: readonly Kept[];
  readonly extents: readonly Extent[];
  readonly isSimplified: boolean;
}

/** `result` is what it returns in `exit`. */
export function effectsOf(
  exit: State,
  result: Term,
  most: Limits["effects"],
): { effects: Effects; isSimplified: boolean } {
  const counted = new Set<number>();
  let isSimplified = false;
  function fits(term: Term): boolean {
    const added: number[] = [];
    walk([term], ({ id }) => !counted.has(id) && counted.size + added.push(id) <= most.nodes);
    const isSmall = counted.size + added.length <= most.nodes;
    if (isSmall) for (const id of added) counted.add(id);
    isSimplified ||= !isSmall;
    return isSmall;
  }
  const limited = (term: Term): Term => (constantIn(term) !== undefined || fits(term) ? term : simplified(term, 0));

  const contents = entriesOf(exit.memory).map(({ value }) => value);
  const isHeap = ({ base }: Content): boolean =>
    base.kind === "symbol" && base.role.is === "object" && base.role.lifetime === "heap";
  const outer = contents
    .filter((each) => !isOnStack(each.base) && !isHeap(each))
    .sort((a, b) => a.base.depth - b.base.depth);
  const reached = new Set(outer.slice(0, most.objects));
  const reach = (pointer: Term): void => {
    for (const { base } of pointer.points ? targetsOf(pointer) : [])
      for (const content of contents)
        if (content.base.id === base.id && isHeap(content) && reached.size < 2 * most.objects) reached.add(content);
  };
  reach(result);
  for (const { cells } of reached) for (const { value } of cells) reach(value);

  const given = limited(result);
  const conditions = conditionsOf(exit.path).flatMap(conjunctsOf);
  const returns = all(
    conditions.map((each) =>
      fits(each) ? each : isZero(guess(each.id, { low: 0n, high: 1n, name: "", block: 0 }, [each])),
    ),
  );
  let room = most.cells;
  const writes = [...reached].map((content): Content => {
    const cells = content.cells.slice(0, Math.max(0, room)).map((cell) => ({ ...cell, value: limited(cell.value) }));
    room -= content.cells.length;
    return {
      ...blurred(content, content.cells.slice(cells.length)),
      cells,
      ends: new Map([...content.ends].map(([start, end]) => [start, limited(end)])),
    };
  });
  return {
    effects: { returns, result: given, writes },
    isSimplified: isSimplified || room < 0 || outer.length > most.objects,
  };
}
