// From the grammar's statements to ours. Each reader adds to `scope.statements`.
import { anyBranch, assign, constant, use } from "./forms.js";
import { childrenOf, type SyntaxNode } from "./grammar.js";
import { readDeclaration } from "./read-declaration.js";
import { readSpecifier } from "./read-type.js";
import type { Scope } from "./scope.js";
import type { Expression, Statement } from "./syntax.js";
import { Unreadable } from "./unreadable.js";

type Read = (node: SyntaxNode, scope: Scope) => unknown;

const add = (scope: Scope, statement: Statement): unknown => scope.statements.push(statement);
const labelOf = (node: SyntaxNode, scope: Scope): string => `${scope.build} ${node.childForFieldName("label")?.text}`;
const blockOf = (node: SyntaxNode | null, scope: Scope): Statement[] => scope.collect(() => scope.statement(node));
const readAll = (nodes: readonly SyntaxNode[], scope: Scope): void => {
  for (const node of nodes) scope.statement(node);
};

const READERS: Readonly<Record<string, Read>> = {
  compound_statement: (node, scope) => scope.inBlock(() => readAll(childrenOf(node), scope)),
  declaration: readDeclaration,
  type_definition: readDeclaration,
  struct_specifier: readSpecifier,
  union_specifier: readSpecifier,
  enum_specifier: readSpecifier,
  expression_statement: ({ firstNamedChild: inner }, scope) =>
    inner && add(scope, { kind: "do", expression: scope.expression(inner) }),
  attributed_statement: (node, scope) => scope.statement(node.lastNamedChild),
  if_statement: readIf,
  preproc_if: readConditional,
  while_statement: readLoop,
  do_statement: readLoop,
  for_statement: (node, scope) => scope.inBlock(() => readLoop(node, scope)),
  switch_statement(node, scope) {
    const subject = scope.expression(node.childForFieldName("condition"));
    add(scope, { kind: "switch", subject, body: blockOf(node.childForFieldName("body"), scope) });
  },
  case_statement(node, scope) {
    const value = node.childForFieldName("value");
    add(scope, { kind: "case", value: value ? scope.expression(value) : undefined });
    readAll(childrenOf(node).slice(value ? 1 : 0), scope);
  },
  labeled_statement(node, scope) {
    add(scope, { kind: "label", label: labelOf(node, scope) });
    scope.statement(node.lastNamedChild);
  },
  goto_statement: (node, scope) => add(scope, { kind: "goto", label: labelOf(node, scope) }),
  break_statement: (_node, scope) => add(scope, { kind: "break" }),
  continue_statement: (_node, scope) => add(scope, { kind: "continue" }),
  return_statement(node, scope) {
    const value = node.firstNamedChild && scope.expression(node.firstNamedChild);
    if (value && scope.result)
      add(scope, { kind: "do", expression: assign(use(scope.result, scope.lineOf(node), scope), value, scope) });
    add(scope, { kind: "return" });
  },
};

export function readStatement(node: SyntaxNode | null, scope: Scope): void {
  const read = node && READERS[node.type];
  if (!read) throw new Unreadable(`it holds a ${node?.type.replaceAll("_", " ") ?? "gap"}`, scope.lineOf(node));
  read(node, scope);
}

function readIf(first: SyntaxNode, scope: Scope): void {
  const branches: { condition: Expression; body: Statement[] }[] = [];
  let node: SyntaxNode | null = first;
  for (; node?.type === "if_statement"; node = node.childForFieldName("alternative")?.firstNamedChild ?? null) {
    const condition = scope.expression(node.childForFieldName("condition"));
    branches.push({ condition, body: blockOf(node.childForFieldName("consequence"), scope) });
  }
  add(scope, { kind: "if", branches, otherwise: node ? blockOf(node, scope) : [] });
}

/** Any branch of an `#if` may be the one that is built. What it declares is seen after it. */
function readConditional(first: SyntaxNode, scope: Scope): void {
  const branches: { condition: Expression; body: Statement[] }[] = [];
  let otherwise: Statement[] = [];
  for (let node: SyntaxNode | null = first; node; node = node.childForFieldName("alternative")) {
    const isElse = node.type === "preproc_else";
    const inner = childrenOf(node).slice(isElse ? 0 : 1, node.childForFieldName("alternative") ? -1 : undefined);
    const body = scope.collect(() => readAll(inner, scope));
    if (isElse) otherwise = body;
    else branches.push({ condition: anyBranch(scope.lineOf(node)), body });
  }
  add(scope, { kind: "if", branches, otherwise });
}

function readLoop(node: SyntaxNode, scope: Scope): void {
  const line = scope.lineOf(node);
  const optional = (name: string): Expression | undefined => {
    const written = node.childForFieldName(name);
    return written ? scope.expression(written) : undefined;
  };
  const start = node.childForFieldName("initializer");
  if (start?.type === "declaration") scope.statement(start);
  else if (start) add(scope, { kind: "do", expression: scope.expression(start) });

  const condition = optional("condition") ?? constant(1, line);
  const step = optional("update");
  const body = blockOf(node.childForFieldName("body"), scope);
  add(scope, { kind: "loop", line, condition, testsFirst: node.type !== "do_statement", body, step });
}
