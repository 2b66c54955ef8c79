// The data flow to an access. A term keeps only its source and its copies, so the steps between are read from
// the code: the assignments that both come from the data and lead to the next call.
import {
  type Assignment,
  type Body,
  type Call,
  type Expression,
  forEachIn,
  type Variable,
} from "../../parse/syntax.js";
import { points } from "../../parse/types.js";
import { linesOfStatement } from "../../statements.js";
import { callStep, followedBy, type Step, stepsOf, type Trail } from "../../trail.js";
import { type SymbolTerm, type Term, walk } from "../domain/term.js";
import type { Context } from "./context.js";

const MOST_FRAMES_SHOWN = 30;

export function sourceIn(terms: readonly Term[]): SymbolTerm | undefined {
  let found: SymbolTerm | undefined;
  for (const term of terms)
    walk([term], (each) => {
      if (each.kind === "symbol" && each.trail) found ??= each;
      return !found;
    });
  return found;
}

function variablesIn(expression: Expression): Variable[] {
  const variables: Variable[] = [];
  forEachIn(expression, (each) => each.kind === "variable" && variables.push(each.variable));
  return variables;
}

const isCarriedBy = (expression: Expression, carriers: ReadonlySet<Variable>): boolean =>
  variablesIn(expression).some((variable) => carriers.has(variable) || variable.storage === "global");

/** Adds to `carriers` the variables that may get the data before `use`, and gives the assignments that move it. */
function spread(body: Body, carriers: Set<Variable>, use: Expression, start?: Step): Assignment[] {
  const from = start ? linesOfStatement(body.source, start.line) : { first: 0, last: 0 };
  const inOrder = [...body.calls, ...body.assignments]
    .filter(({ line }) => line >= from.first && line < use.line)
    .sort((a, b) => a.line - b.line);
  return inOrder.filter((each): each is Assignment => {
    if (each.line > from.last && !isCarriedBy(each.kind === "call" ? each : each.value, carriers)) return false;
    const written = each.kind === "call" ? each.args.filter(({ type }) => points(type)) : [each.target];
    for (const [variable] of written.map(variablesIn)) if (variable) carriers.add(variable);
    return each.kind === "assign";
  });
}

/** Of these, those that the variables of `use` come from, directly or not. */
function leadingTo(use: Expression, assignments: readonly Assignment[], body: Body): Step[] {
  const wanted = new Set(variablesIn(use));
  const steps: Step[] = [];
  for (const { target, value, line, operator } of assignments.toReversed()) {
    if (target.kind !== "variable" || !wanted.has(target.variable) || value.kind === "constant") continue;
    if (!operator) steps.push({ kind: "assign", body, line, name: target.variable.name });
    for (const variable of variablesIn(value)) wanted.add(variable);
  }
  return steps.reverse();
}

/** The frames from an access up to the function into which its data came. */
export function framesUpTo(context: Context, trail: Trail): ReturnType<Context["frames"]> {
  const last = stepsOf(trail).steps.at(-1);
  const frames = context.frames(MOST_FRAMES_SHOWN);
  const start = frames.findIndex((frame) => frame.context.body === last?.body);
  return start < 0 ? frames : frames.slice(0, start + 1);
}

const passedOn = ({ args }: Call, callee: Body, carriers: ReadonlySet<Variable>): Set<Variable> =>
  new Set(callee.parameters.filter((_, at) => args[at] && isCarriedBy(args[at], carriers)));

/** From the source, through each call, to the expression. */
export function trailTo(context: Context, expression: Expression | undefined, source: Trail): Trail {
  let trail = source;
  const last = stepsOf(source).steps.at(-1);
  const frames = framesUpTo(context, source).reverse();
  const { parameters } = (frames[0]?.context ?? context).body;
  let carriers = new Set(parameters.filter(({ name }) => name === last?.parameter));
  for (const { context: frame, record } of frames) {
    const { body } = frame;
    const use = record?.call ?? expression;
    const moves = use ? spread(body, carriers, use, body === last?.body ? last : undefined) : [];
    for (const step of use ? leadingTo(use, moves, body) : []) trail = followedBy(trail, step);
    if (!record) break;
    trail = followedBy(trail, callStep(body, record.call, record.callee.name));
    carriers = passedOn(record.call, record.callee, carriers);
  }
  return trail;
}
