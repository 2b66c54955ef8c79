// Where the search for functions is. Each branch of an `#if` starts from a copy of it.
import type { FunctionSpan } from "../outline.js";
import type { Assumption } from "./choose-branch.js";
import type { FunctionHead, Opening } from "./classify.js";
import type { Token } from "./head.js";

export interface Scope {
  readonly name: string;
  readonly qualifier: string;
  readonly start: number;
  readonly outer: Scope | undefined;
  /** The number of open braces, its own included. */
  readonly level: number;
  readonly isClass: boolean;
  /** Within a namespace that has no name. */
  readonly isUnnamed: boolean;
  /** For a class inside a function: the block to go on with after it. */
  readonly within?: Pick<State, "block" | "depth">;
}

export interface Block {
  readonly start: number;
  end: number;
  /** Several when the branches of an `#if` each give a signature. */
  readonly functions: readonly FunctionSpan[];
  readonly opening: Opening["is"];
}

export interface State {
  scope: Scope | undefined;
  head: Token | undefined;
  /** The heads that other branches gave for the same body. */
  twins: readonly Token[];
  parens: number;
  /** An old-style head that waits for its brace. */
  oldStyle: FunctionHead | undefined;
  /** The block being passed over, and the depth of braces within it. */
  block: Block | undefined;
  depth: number;
  assumed: readonly Assumption[];
  /** In a branch that the assumptions exclude, whose braces may pair with those of another such branch. */
  isRuledOut: boolean;
}

export function bracesOf({ scope, block, depth }: State): number {
  return (scope?.level ?? 0) + (block ? depth : 0);
}
