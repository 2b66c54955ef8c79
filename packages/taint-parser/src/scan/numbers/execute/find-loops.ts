// The loops of a function, and what each is known to change.

import type { Block } from "../../control-flow/control-flow.js";
import { forEachIn, type Variable } from "../../parse/syntax.js";
import type { Content } from "../domain/content.js";
import type { Id } from "../domain/identity.js";
import type { Atom, Scalar, Term } from "../domain/term.js";

/** What a loop does to an object: the cells that it changes, and all else as a round leaves it. */
export interface Changed {
  readonly base: Atom;
  readonly cells: Map<number, Scalar>;
  rest?: Content;
  losesEnds?: boolean;
}

/** What the passes so far have shown of a loop. */
export interface Loop {
  readonly head: Block;
  /** The index of its last block. */
  readonly end: number;
  readonly variables: readonly Variable[];
  /** By the id of the object. */
  readonly objects: Map<Id, Changed>;
  /** The pointers that go from object to object, as along a list, each with a byte that it has led to. */
  readonly roaming: Map<Id, Term>;
}

/** Blocks are in the order of the source, so a loop reaches from the target of a jump back to its last origin. */
export function loopsIn(blocks: readonly Block[]): Map<Block, Loop> {
  const ends = new Map<Block, number>();
  for (const block of blocks) for (const next of block.next) if (next.index <= block.index) ends.set(next, block.index);
  const declaredAt = new Map<Variable, number>();
  const assigned = blocks.map(({ expressions, condition, index }) => {
    const variables: Variable[] = [];
    for (const expression of ends.size === 0 ? [] : [...expressions, ...(condition ? [condition] : [])])
      forEachIn(expression, (each) => {
        if (each.kind !== "assign" || each.target.kind !== "variable") return;
        if (each.initialises) declaredAt.set(each.target.variable, index);
        else variables.push(each.target.variable);
      });
    return variables;
  });
  return new Map(
    [...ends].map(([head, end]) => {
      // One that is declared within the loop starts anew in each round.
      const isCarried = (variable: Variable): boolean => (declaredAt.get(variable) ?? -1) < head.index;
      const variables = [...new Set(assigned.slice(head.index, end + 1).flat())].filter(isCarried);
      return [head, { head, end, variables, objects: new Map(), roaming: new Map() }];
    }),
  );
}
