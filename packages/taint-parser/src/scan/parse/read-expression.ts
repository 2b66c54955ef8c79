// From the grammar's expressions to ours.

import { assign, binary, call, constant, element, field, use } from "./forms.js";
import { childrenOf, type SyntaxNode } from "./grammar.js";
import { readCharacter, readNumber, readText } from "./literals.js";
import { LIMITS } from "./prelude.js";
import { readInitialValue } from "./read-initial-value.js";
import { namedType, readTypeName } from "./read-type.js";
import type { Scope } from "./scope.js";
import { constantOf, type Expression, REST } from "./syntax.js";
import { isShouted } from "./tokens.js";
import { bytesOf, CHAR, type CType, commonType, INT, isSigned, SIZE, UNKNOWN } from "./types.js";
import { Unreadable } from "./unreadable.js";

/** Calls that give their first argument, and only hint to the compiler. */
const HINT = /^(?:(?:un)?likely|__builtin_expect)$/;
/** Macros that count an array's elements. */
const LENGTH_MACRO = /^(?:ARRAY_(?:SIZE|LEN(?:GTH)?)|_?countof|nitems|NELEMS?)$/i;

type Read = (node: SyntaxNode, scope: Scope, line: number) => Expression;

const part = (node: SyntaxNode, name: string, scope: Scope): Expression =>
  scope.expression(node.childForFieldName(name));
const operatorOf = (node: SyntaxNode): string => node.childForFieldName("operator")?.type ?? "";
const unknownConstant: Read = (_node, _scope, line) => constant(undefined, line, SIZE);

const READERS: Readonly<Record<string, Read>> = {
  identifier: (node, scope, line) => readName(node.text, scope, line),
  number_literal: (node, _scope, line) => readNumber(node.text, line),
  char_literal: (node, _scope, line) => readCharacter(node.text, line),
  string_literal: (node, _scope, line) => text(readText(node.text), line),
  // A name between the pieces is a macro such as PRIu32, which ends a conversion of a number.
  concatenated_string: (node, _scope, line) =>
    text(
      childrenOf(node)
        .map((piece) => (piece.type === "identifier" ? "u" : readText(piece.text)))
        .join(""),
      line,
    ),
  true: (_node, _scope, line) => constant(1, line),
  false: (_node, _scope, line) => constant(0, line),
  null: (_node, _scope, line) => constant(0, line),
  parenthesized_expression: (node, scope) => scope.expression(node.firstNamedChild),
  compound_statement: readStatementExpression,
  comma_expression: (node, scope, line) => binary(",", part(node, "left", scope), part(node, "right", scope), line),
  binary_expression: (node, scope, line) =>
    binary(operatorOf(node), part(node, "left", scope), part(node, "right", scope), line),
  unary_expression: (node, scope, line) => unary(operatorOf(node), part(node, "argument", scope), line),
  pointer_expression(node, scope, line) {
    const of = part(node, "argument", scope);
    if (operatorOf(node) === "*") return element(of, constant(0, line), line, scope);
    return of.kind === "function" ? of : { kind: "address", of, type: { kind: "pointer", to: of.type }, line };
  },
  subscript_expression: (node, scope, line) =>
    element(part(node, "argument", scope), part(node, "index", scope), line, scope),
  field_expression(node, scope, line) {
    const of = part(node, "argument", scope);
    const struct = operatorOf(node) === "->" ? element(of, constant(0, line), line, scope) : of;
    return field(struct, node.childForFieldName("field")?.text ?? "", line);
  },
  assignment_expression(node, scope) {
    const [target, value] = [part(node, "left", scope), part(node, "right", scope)];
    return assign(target, value, scope, { operator: operatorOf(node).slice(0, -1) || undefined });
  },
  update_expression: (node, scope, line) =>
    assign(part(node, "argument", scope), constant(1, line), scope, {
      operator: operatorOf(node).charAt(0),
      givesOld: node.firstChild?.isNamed,
    }),
  conditional_expression(node, scope, line) {
    const condition = part(node, "condition", scope);
    const yes = node.childForFieldName("consequence") ? part(node, "consequence", scope) : condition;
    const no = part(node, "alternative", scope);
    const common = commonType(yes.type, no.type);
    const type = common.kind === "number" ? common : yes.kind === "constant" ? no.type : yes.type;
    return { kind: "choice", condition, yes, no, type, line };
  },
  cast_expression(node, scope, line) {
    const [type, of] = [node.childForFieldName("type"), part(node, "value", scope)];
    // The grammar takes `(f)(x)` for a cast.
    const isCalled = type && scope.declared.isFunction(type.text) && !namedType(type.text, scope);
    if (isCalled) return call(readName(type.text, scope, line), argumentsOf(of), line, scope);
    return cast(of, readTypeName(type, scope), line);
  },
  sizeof_expression: (node, scope, line) => constant(bytesOf(sizedType(node, scope)), line, SIZE),
  alignof_expression: unknownConstant,
  offsetof_expression: unknownConstant,
  gnu_asm_expression: unknownConstant,
  compound_literal_expression: (node, scope) =>
    readInitialValue(node.childForFieldName("value"), readTypeName(node.childForFieldName("type"), scope), scope),
  initializer_list: (node, scope) => readInitialValue(node, UNKNOWN, scope),
  call_expression: readCall,
};

export function readExpression(node: SyntaxNode | null, scope: Scope): Expression {
  const line = scope.lineOf(node);
  const read = node && READERS[node.type];
  if (!read) throw new Unreadable(`it holds a ${node?.type.replaceAll("_", " ") ?? "gap"}`, line);
  return read(node, scope, line);
}

function text(value: string, line: number): Expression {
  return { kind: "string", text: value, type: { kind: "array", to: CHAR, length: value.length + 1 }, line };
}

function readName(name: string, scope: Scope, line: number): Expression {
  const meaning = scope.find(name);
  if (meaning?.is === "constant") return { ...constant(meaning.value, line), name };
  if (meaning?.is === "variable") {
    const { variable } = meaning;
    const isFixed = variable.isConst && variable.type.kind === "number" && variable.initial?.kind === "constant";
    // One that is named like a secret must keep its name, so only those in capitals are folded.
    return isFixed && isShouted(name)
      ? { ...constant(constantOf(variable.initial as Expression), line, variable.type), name }
      : use(variable, line, scope);
  }
  if (meaning?.is === "function" || scope.declared.isFunction(name))
    return { kind: "function", name, type: meaning?.type ?? { kind: "function", returns: UNKNOWN }, line };
  const limit = Object.hasOwn(LIMITS, name) && LIMITS[name];
  if (limit) return constant(limit[0], line, limit[1]);
  if (isShouted(name)) return { ...constant(undefined, line), name };
  return use(scope.declared.outsideVariable(name), line, scope);
}

function unary(operator: string, of: Expression, line: number): Expression {
  if (operator === "+") return of;
  const value = constantOf(of);
  if (operator === "!")
    return value === undefined ? { kind: "not", of, type: INT, line } : constant(Number(!value), line);
  const type = commonType(of.type, INT);
  if (value !== undefined) return constant(operator === "-" ? 0 - value : -value - 1, line, type);
  return { kind: operator === "-" ? "negate" : "complement", of, type, line };
}

function cast(of: Expression, type: CType, line: number): Expression {
  const { value = 0 } = of.kind === "constant" ? of : {};
  const keepsValue =
    value >= 0 ? value < 2 ** (8 * (bytesOf(type) ?? 8) - 1) : isSigned(of.type) && (bytesOf(type) ?? 8) >= 4;
  return of.kind === "constant" && keepsValue ? { ...of, type } : { kind: "cast", of, type, line };
}

function argumentsOf(commas: Expression): Expression[] {
  return commas.kind === "binary" && commas.operator === "," ? [commas.left, ...argumentsOf(commas.right)] : [commas];
}

/** The grammar cannot tell `sizeof(name)` of a type from that of a variable. */
function sizedType(node: SyntaxNode, scope: Scope): CType {
  const [type, value] = [node.childForFieldName("type"), node.childForFieldName("value")];
  const name = (type ?? value)?.text.replace(/[() \n]/g, "") ?? "";
  const meaning = scope.find(name);
  if (meaning?.is === "variable") return meaning.variable.type;
  return namedType(name, scope) ?? (type ? readTypeName(type, scope) : scope.expression(value).type);
}

function readCall(node: SyntaxNode, scope: Scope, line: number): Expression {
  const written = node.childForFieldName("function");
  const inner = written?.type === "parenthesized_expression" ? written.firstNamedChild : written;
  const name = inner?.type === "identifier" ? inner.text : "";
  const args = childrenOf(node.childForFieldName("arguments")).map((arg) => scope.expression(arg));
  const [first] = args;
  const meaning = scope.find(name);
  if (first && HINT.test(name)) return first;
  // A `va_list` is read as any one of the further arguments.
  if (first && name === "va_arg") return first;
  if (first && (name === "va_start" || name === "va_copy"))
    return assign(first, (name === "va_copy" && args[1]) || readName(REST, scope, line), scope);
  if (first && LENGTH_MACRO.test(name))
    return constant(first.type.kind === "array" ? first.type.length : undefined, line, SIZE);
  // The grammar may take `(size)(x)` for a call.
  const type = name && inner !== written ? namedType(name, scope) : undefined;
  if (first && type) return cast(first, type, line);
  if (!name || meaning?.is === "variable") return call(scope.expression(written), args, line, scope);
  const called: CType = meaning?.is === "function" ? meaning.type : { kind: "function", returns: UNKNOWN };
  return call({ kind: "function", name, type: called, line }, args, line, scope);
}

/** The statements of `({ …; value; })` go before the statement that holds it. */
function readStatementExpression(node: SyntaxNode, scope: Scope, line: number): Expression {
  scope.statement(node);
  const last = scope.statements.at(-1);
  if (last?.kind !== "do" || node.lastNamedChild?.type !== "expression_statement") return constant(undefined, line);
  scope.statements.pop();
  return last.expression;
}
