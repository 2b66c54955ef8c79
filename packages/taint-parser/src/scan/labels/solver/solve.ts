// The third stage: runs a function's blocks until their states stop changing.

import type { Block } from "../../control-flow/control-flow.js";
import type { Raised } from "../domain/obligation.js";
import { joinAllStates, joinStates, START, type State, UNREACHED } from "../domain/state.js";
import type { Write } from "../domain/value.js";
import { branch } from "./conditions.js";
import type { Run } from "./run.js";

/** The head of a loop takes in a new state this often at most. */
const MOST_ROUNDS = { fine: 24, coarse: 5 };
const FEW_WAYS = 4;

interface Visit {
  /** The state on each way in, by the block that it comes from and its side. */
  readonly arrivals: Map<number, State>;
  isLoopHead: boolean;
  /** Those that came since the block last ran. */
  readonly fresh: Map<number, State>;
  rounds: number;
  before: State;
  raised: Raised[];
  stored: Write[];
  deferred: (() => void)[];
}

/** Leaves the state at the exit in `run.state`, and all that the blocks raise in `run.raised`. */
export function solve(run: Run, blocks: readonly Block[]): void {
  const visits = blocks.map(
    (): Visit => ({
      arrivals: new Map(),
      isLoopHead: false,
      fresh: new Map(),
      rounds: 0,
      before: UNREACHED,
      raised: [],
      stored: [],
      deferred: [],
    }),
  );
  const visitOf = ({ index }: Block): Visit => visits[index] as Visit;
  for (const block of blocks) for (const next of block.next) visitOf(next).isLoopHead ||= next.index <= block.index;
  function arrive(at: Block, way: number, state: State): void {
    const visit = visitOf(at);
    if ((visit.arrivals.get(way) ?? UNREACHED) === state) return;
    visit.arrivals.set(way, state);
    visit.fresh.set(way, state);
  }

  arrive(blocks[0] as Block, -1, START);
  // The earliest block that is due goes first, so a loop settles before the code after it is run.
  for (let index = 0; index < blocks.length; ) {
    const block = blocks[index++] as Block;
    const visit = visitOf(block);
    if (visit.fresh.size === 0) continue;
    // Where many ways meet, only those that have changed are joined again.
    const isCrowded = visit.arrivals.size > FEW_WAYS;
    const arrived = joinAllStates([...(isCrowded ? visit.fresh : visit.arrivals).values()], run);
    visit.fresh.clear();
    const how = visit.isLoopHead ? "loop" : "either";
    const before = visit.isLoopHead || isCrowded ? joinStates(visit.before, arrived, run, how) : arrived;
    if (before === visit.before) continue;
    if (visit.isLoopHead && ++visit.rounds > MOST_ROUNDS[run.paths.isCoarse ? "coarse" : "fine"]) {
      run.simplify();
      continue;
    }
    visit.before = before;
    run.state = before;
    run.raised = visit.raised = [];
    run.stored = visit.stored = [];
    run.deferred = visit.deferred = [];
    for (const expression of block.expressions) run.evaluate(expression);
    const after = block.condition ? branch(run, block.condition) : [run.state];
    for (const [side, next] of block.next.entries()) {
      arrive(next, 2 * block.index + side, after[side] as State);
      if (visitOf(next).fresh.size > 0) index = Math.min(index, next.index);
    }
  }
  run.raised = visits.flatMap(({ raised }) => raised);
  run.stored = visits.flatMap(({ stored }) => stored);
  for (const work of visits.flatMap(({ deferred }) => deferred)) work();
  run.state = visits.at(-1)?.before ?? UNREACHED;
}
