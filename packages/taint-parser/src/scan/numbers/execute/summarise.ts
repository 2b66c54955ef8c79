// Runs a function's blocks once, in the order of the source, and sums up what it does.
import { type Block, controlFlowOf } from "../../control-flow/control-flow.js";
import { entriesOf } from "../../int-map.js";
import { type Body, forEachIn, type Variable } from "../../parse/syntax.js";
import { points } from "../../parse/types.js";
import { extentAmongParameters } from "../../rules/extents.js";
import { isOnStack } from "../domain/addresses.js";
import { not, notZero } from "../domain/conditions.js";
import { load } from "../domain/memory.js";
import { plus, subtract } from "../domain/sums.js";
import { BYTE, object, symbol } from "../domain/symbols.js";
import { constantIn, type Term } from "../domain/term.js";
import { call } from "./calls.js";
import { Execution, type Program, type Subject, seedOf } from "./execution.js";
import { evaluate } from "./expressions.js";
import { type Loop, loopsIn } from "./find-loops.js";
import { LoopPass } from "./loops.js";
import { piecesAmong } from "./pieces.js";
import { copyStruct } from "./places.js";
import { scalarOf } from "./scalars.js";
import { assuming, joinAll, type State } from "./state.js";
import { effectsOf, type Kept, type Summary } from "./summary.js";

/** Each pass may find more that the loops change. */
const MOST_PASSES = 4;

export function summarise(body: Body, program: Program): Summary & { readonly lacksSummary: boolean } {
  const blocks = controlFlowOf(body);
  const loops = loopsIn(blocks);
  const subject: Subject = { body, seed: seedOf(body), numbers: new Map(), addressed: addressedIn(blocks) };
  for (let pass = 1; ; pass++) {
    const execution = new Execution(program, subject, { evaluate, call });
    enter(execution);
    const isNews = runBlocks(execution, blocks, loops);
    if (isNews && pass < MOST_PASSES) continue;
    const { calls, extents, lacksSummary } = execution;
    const canCheck = extents.size > 0 || !program.isShared(body);
    const { pieces, rest: obligations } = canCheck
      ? { pieces: [], rest: execution.obligations }
      : piecesAmong(execution.obligations);
    const result = resultOf(execution);
    const { effects, isSimplified = false } = execution.state
      ? effectsOf(execution.state, result, program.limits.effects)
      : { effects: undefined };
    const kept = [...execution.kept, ...keptAtExit(execution)];
    return {
      effects,
      obligations,
      pieces,
      calls,
      kept,
      extents: [...extents.values()],
      isSimplified: isSimplified || isNews || execution.isLarge || execution.isSimplified,
      lacksSummary,
    };
  }
}

function addressedIn(blocks: readonly Block[]): Set<Variable> {
  const addressed = new Set<Variable>();
  for (const { expressions, condition } of blocks)
    for (const expression of [...expressions, ...(condition ? [condition] : [])])
      forEachIn(expression, (each) => {
        // A variable of a type that is not known may be a struct.
        const of = each.kind === "address" || each.kind === "field" ? each.of : undefined;
        if (of?.kind === "variable") addressed.add(of.variable);
      });
  return addressed;
}

export function parameterSymbol(body: Body, at: number): Term {
  const variable = body.parameters[at] as Variable;
  return symbol(seedOf(body) - 1 - at, { is: "parameter", variable }, scalarOf(variable.type, variable.name));
}

function enter(execution: Execution): void {
  const { body } = execution.subject;
  for (const [at, variable] of body.parameters.entries()) {
    const value = parameterSymbol(body, at);
    const { type, name } = variable;
    if (type.kind === "struct") copyStruct(execution, execution.addressOf(variable), value, type, body.line);
    else if (execution.isInMemory(variable))
      execution.store(execution.addressOf(variable), scalarOf(type, name), value);
    else execution.set(variable, value);
    const beside = extentAmongParameters(body.parameters, at);
    const extent = beside && parameterSymbol(body, body.parameters.indexOf(beside));
    if (extent)
      execution.extents.set(value.id, {
        start: value,
        size: points(beside.type) ? subtract(extent, value) : extent,
        name,
      });
  }
}

/** A struct is returned in memory that outlives the function. */
function resultOf(execution: Execution): Term {
  const { result, line } = execution.subject.body;
  if (!execution.isInMemory(result)) return execution.get(result);
  const returned = object(execution.seedOf(result, 1), { is: "nothing" }, "heap", { name: "the result", block: 0 });
  copyStruct(execution, returned, execution.addressOf(result), result.type, line);
  return returned;
}

/** Leaves the state at the exit. Gives whether a loop changes more than was known. */
function runBlocks(execution: Execution, blocks: readonly Block[], loops: ReadonlyMap<Block, Loop>): boolean {
  const arrivals = blocks.map((): State[] => []);
  const open: LoopPass[] = [];
  let isNews = false;
  arrivals[0]?.push(execution.state as State);
  for (const block of blocks) {
    execution.block = block.index;
    execution.state = joinAll(arrivals[block.index]?.splice(0) ?? []);
    const loop = loops.get(block);
    if (loop && execution.state) open.push(new LoopPass(execution, loop));
    execution.loop = open.at(-1);
    for (const expression of block.expressions) execution.evaluate(expression);
    const condition = block.condition && notZero(execution.evaluate(block.condition));
    const { state } = execution;
    const after = condition ? [assuming(state, condition), assuming(state, not(condition))] : [state];
    for (const [side, next] of block.next.entries()) if (after[side]) arrivals[next.index]?.push(after[side]);
    for (const pass of open.filter((each) => each.loop.end <= block.index).reverse()) {
      open.splice(open.indexOf(pass), 1);
      isNews = pass.close(arrivals[pass.loop.head.index]?.splice(0) ?? []) || isNews;
    }
    execution.loop = open.at(-1);
  }
  return isNews;
}

/** A value that was checked or clamped after it was stored counts as it is in the end. */
function keptAtExit({ state, stores }: Execution): Kept[] {
  if (!state || stores.size === 0) return [];
  return entriesOf(state.memory).flatMap(({ value: { base, cells } }) =>
    cells.flatMap(({ offset, scalar: { cell = "", points: isPointer }, value }): Kept | [] => {
      const step = stores.get(cell);
      if (!step || isOnStack(base) || constantIn(value) !== undefined) return [];
      return {
        cell,
        address: plus(base, offset),
        value,
        pointee: isPointer ? load(state.memory, value, BYTE) : undefined,
        step,
        path: state.path,
      };
    }),
  );
}
