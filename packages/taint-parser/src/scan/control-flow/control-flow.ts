// The second stage: a body as blocks of expressions, and the ways between them.
import { memo } from "../../memo.js";
import type { Body, Expression, Loop, Statement, Variable } from "../parse/syntax.js";
import { INT } from "../parse/types.js";
import { screenedBy } from "./screening.js";

export interface Block {
  /** Its position, which follows the order of the source. */
  index: number;
  readonly expressions: Expression[];
  /** With one, the first of `next` is taken when it is true, and the second when it is false. */
  condition?: Expression;
  next: Block[];
  /** Of the head of a `for`, a `while` or a `do`. */
  loopLine?: number;
}

interface Jumps {
  readonly break?: Block;
  readonly continue?: Block;
  readonly cases?: { readonly value?: Expression; readonly block: Block }[];
}

/** The first block is the entry, and the last is the exit. */
export function controlFlowOf(body: Pick<Body, "statements">): Block[] {
  const blocks: Block[] = [];
  const create = (): Block => ({ index: -1, expressions: [], next: [] });
  const labels = new Map<string, Block>();
  const exit = create();
  let current = create();

  function start(block: Block): void {
    block.index = blocks.push(block) - 1;
    current = block;
  }
  /** Goes on into a block from the current one. */
  function enter(block: Block): void {
    current.next = [block];
    start(block);
  }
  function jump(to: Block = exit): void {
    current.next = [to];
    start(create());
  }
  /** Goes on where the condition is true. */
  function test(condition: Expression, otherwise: Block): void {
    const yes = create();
    Object.assign(current, { condition, next: [yes, otherwise] });
    start(yes);
  }

  function addLoop(loop: Loop, jumps: Jumps): void {
    const [head, step, ended, after] = [create(), create(), create(), create()];
    enter(head);
    head.loopLine = loop.line;
    if (loop.testsFirst) test(loop.condition, ended);
    add(loop.body, { ...jumps, break: after, continue: step });
    enter(step);
    if (loop.step) step.expressions.push(loop.step);
    if (!loop.testsFirst) test(loop.condition, ended);
    current.next = [head];
    start(ended);
    ended.expressions.push(...screenedBy(loop));
    enter(after);
  }

  /** As a chain of comparisons, so that each case knows the subject's value. */
  function addSwitch(subject: Expression, statements: readonly Statement[], jumps: Jumps): void {
    const { type, line } = subject;
    const variable: Variable = { name: "", type, typeName: "", storage: "local", isConst: false };
    const held: Expression =
      subject.kind === "variable" ? subject : { kind: "variable", variable, version: 0, type, line };
    if (held !== subject) current.expressions.push({ kind: "assign", target: held, value: subject, type, line });
    const [after, first] = [create(), current];
    const cases: NonNullable<Jumps["cases"]> = [];
    // The comparisons must stand before the cases, which are not known yet.
    const tests = Array.from({ length: countCases(statements) }, create);
    for (const block of tests) start(block);
    start(create());
    add(statements, { ...jumps, break: after, cases });
    enter(after);

    const otherwise = cases.find(({ value }) => !value)?.block ?? after;
    first.next = [tests[0] ?? otherwise];
    for (const [index, { value, block }] of cases.filter((each) => each.value).entries()) {
      const condition = { kind: "binary", operator: "==", left: held, right: value, type: INT, line };
      Object.assign(tests[index] as Block, { condition, next: [block, tests[index + 1] ?? otherwise] });
    }
  }

  function add(statements: readonly Statement[], jumps: Jumps): void {
    for (const statement of statements) {
      if (statement.kind === "do") current.expressions.push(statement.expression);
      else if (statement.kind === "loop") addLoop(statement, jumps);
      else if (statement.kind === "switch") addSwitch(statement.subject, statement.body, jumps);
      else if (statement.kind === "if") {
        const after = create();
        for (const { condition, body: inner } of statement.branches) {
          const otherwise = create();
          test(condition, otherwise);
          add(inner, jumps);
          current.next = [after];
          start(otherwise);
        }
        add(statement.otherwise, jumps);
        enter(after);
      } else if (statement.kind === "case") {
        enter(create());
        jumps.cases?.push({ value: statement.value, block: current });
      } else if (statement.kind === "label") {
        const block = memo(labels, statement.label, create);
        // The branches of an `#if` may each have the label.
        if (block.index < 0) enter(block);
      } else if (statement.kind === "goto") jump(memo(labels, statement.label, create));
      else jump(statement.kind === "return" ? exit : jumps[statement.kind]);
    }
  }

  start(current);
  add(body.statements, {});
  // A label that a macro hides leads out of the function.
  for (const block of labels.values()) if (block.index < 0) enter(block);
  enter(exit);
  return blocks;
}

/** Those with a value, and not those of a `switch` within. */
function countCases(statements: readonly Statement[]): number {
  let count = 0;
  for (const statement of statements) {
    if (statement.kind === "case" && statement.value) count++;
    else if (statement.kind === "loop") count += countCases(statement.body);
    else if (statement.kind === "if")
      for (const inner of [...statement.branches.map(({ body }) => body), statement.otherwise])
        count += countCases(inner);
  }
  return count;
}
