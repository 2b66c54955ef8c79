// Tells a check of text for dangerous characters from a search for a line break or a separator.
import { type Expression, forEachIn, type Loop, type Statement, withoutCasts } from "../parse/syntax.js";

/** What a shell, a query, a path or a format gives a meaning. */
const DANGEROUS = /[;|&`$'%/]|\.\./;
/** The ends of the ranges of letters and digits. */
const RANGE_END = /^[azAZ09]$/;
const CLASSIFIES = /^(?:is(?:alnum|alpha|x?digit|upper|lower)|strchr)$/;

function textOf(literal: Expression): string {
  const inner = withoutCasts(literal);
  if (inner.kind === "string") return inner.text;
  return inner.kind === "constant" && inner.value ? String.fromCharCode(inner.value) : "";
}

export function isDangerous(literal: Expression): boolean {
  return DANGEROUS.test(textOf(literal));
}

function looksAtCharacter(condition: Expression): boolean {
  const inner = withoutCasts(condition);
  if (inner.kind === "not") return looksAtCharacter(inner.of);
  if (inner.kind === "binary") return looksAtCharacter(inner.left) || looksAtCharacter(inner.right);
  if (inner.kind === "call") return inner.callee.kind === "function" && CLASSIFIES.test(inner.callee.name);
  return inner.kind === "constant" && (isDangerous(inner) || RANGE_END.test(textOf(inner)));
}

/** It leaves the function, skips what follows, or replaces the character. */
function acts(statement: Statement): boolean {
  if (statement.kind !== "do") return /^(?:return|goto|continue)$/.test(statement.kind);
  const { expression } = statement;
  if (expression.kind === "call")
    return expression.callee.kind === "function" && /exit|abort/.test(expression.callee.name);
  return expression.kind === "assign" && expression.target.kind === "element" && expression.value.kind === "constant";
}

/** Whether a loop tests each character, and does something about those that fail. */
function screensCharacters({ body }: Loop): boolean {
  return body.some(
    (statement) =>
      statement.kind === "if" &&
      statement.branches.some((branch) => looksAtCharacter(branch.condition) && branch.body.some(acts)),
  );
}

/** A mark for each string whose end, or whose length, ends such a loop. */
export function screenedBy(loop: Loop): Expression[] {
  if (!screensCharacters(loop)) return [];
  const strings: Expression[] = [];
  const plain = (pointer: Expression): Expression => (pointer.kind === "assign" ? pointer.target : pointer);
  forEachIn(loop.condition, (each) => {
    if (each.kind === "element") strings.push(plain(each.pointer));
    else if (each.kind === "call" && each.callee.kind === "function" && each.callee.name === "strlen")
      strings.push(...each.args);
  });
  // With a length from before the loop, it is the string whose characters are tested.
  if (strings.length === 0)
    for (const statement of loop.body)
      for (const { condition } of statement.kind === "if" ? statement.branches : [])
        forEachIn(condition, (each) => each.kind === "element" && strings.push(plain(each.pointer)));
  return strings.map((of) => ({ kind: "screened", of, type: of.type, line: loop.line }));
}
