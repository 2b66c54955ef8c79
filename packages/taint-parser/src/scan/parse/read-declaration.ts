// Declarations of variables, types and functions, in a body or outside one.
import { assign, binary, call, constant, use } from "./forms.js";
import { childrenOf, fieldsOf, type SyntaxNode } from "./grammar.js";
import { readInitialValue } from "./read-initial-value.js";
import { type Declarator, readDeclarator, readSpecifier } from "./read-type.js";
import type { Scope } from "./scope.js";
import type { Expression, Variable } from "./syntax.js";
import { bytesOf, type CType, pointeeOf, points, SIZE, UNKNOWN } from "./types.js";

function typeNameOf(node: SyntaxNode): string {
  const specifier = node.childForFieldName("type");
  return (specifier?.childForFieldName("name") ?? specifier)?.text ?? "";
}

export function readDeclaration(node: SyntaxNode, scope: Scope): void {
  const base = readSpecifier(node.childForFieldName("type"), scope);
  const modifiers = new Set(
    childrenOf(node)
      .filter(({ type }) => type === "storage_class_specifier" || type === "type_qualifier")
      .map(({ text }) => text),
  );
  for (const declarator of fieldsOf(node, "declarator").map((each) => readDeclarator(each, base, scope))) {
    const { name, type } = declarator;
    if (!name) continue;
    if (node.type === "type_definition") scope.declare(name, { is: "type", type });
    else if (type.kind === "function") scope.declare(name, { is: "function", type }, !modifiers.has("static"));
    else declareVariable({ ...declarator, name }, typeNameOf(node), modifiers, scope.lineOf(node), scope);
  }
}

function declareVariable(
  { name, type: written, value: valueNode, length }: Declarator & { name: string },
  typeName: string,
  modifiers: ReadonlySet<string>,
  line: number,
  scope: Scope,
): void {
  const isGlobal = !scope.result || modifiers.has("static") || modifiers.has("extern");
  const value = valueNode ? readInitialValue(valueNode, written, scope) : length && allocation(written, length, scope);
  const type = length ? ({ kind: "pointer", to: pointeeOf(written) } as const) : completed(written, value);
  const isExternal = isGlobal && !modifiers.has("static");
  const earlier = isExternal ? scope.declared.names.find(name, scope.file) : undefined;
  // In `const char *p`, it is not `p` that is constant.
  const isConst = modifiers.has("const") && type.kind !== "pointer";
  const storage = isGlobal ? "global" : "local";
  const own = scope.result ? undefined : scope.declared.names.findOwn(name, scope.file);
  const twin = own?.is === "variable" ? own.variable : undefined;
  const variable: Variable =
    earlier?.is === "variable" ? earlier.variable : { name, type, typeName, storage, isConst, twin };
  scope.declare(name, { is: "variable", variable }, isExternal);
  if (!value) return;
  if (isGlobal) {
    variable.initial = value;
    scope.declared.initialised.set(variable, scope.file);
  } else {
    const target = use(variable, Math.max(line, value.line), scope);
    scope.statements.push({ kind: "do", expression: assign(target, value, scope, { initialises: true }) });
  }
}

/** `char buffer[n]` is read as a pointer from `alloca`. */
function allocation(type: CType, length: Expression, scope: Scope): Expression {
  const { line } = length;
  const each = bytesOf(pointeeOf(type));
  const bytes = each === 1 ? length : binary("*", length, constant(each, line, SIZE), line);
  return call({ kind: "function", name: "alloca", type: UNKNOWN, line }, [bytes], line, scope);
}

/** `char text[] = "abc"` has the length of its value. */
function completed(type: CType, value: Expression | undefined): CType {
  if (type.kind !== "array" || type.hasLength || type.length !== undefined || !value) return type;
  const length = value.kind === "list" ? value.length : value.type.kind === "array" ? value.type.length : undefined;
  return length ? { ...type, length } : type;
}

/** The parameters of a function's definition. Old-style ones are typed by the declarations before its body. */
export function readParameters(definition: SyntaxNode, scope: Scope): Variable[] {
  const parameterOf = (declaration: SyntaxNode, declarator: SyntaxNode | null): Variable => {
    const base = readSpecifier(declaration.childForFieldName("type"), scope);
    const { name = "", type } = readDeclarator(declarator, base, scope);
    const passed: CType = points(type) ? { kind: "pointer", to: type.to } : type;
    const pointsToConst = childrenOf(declaration).some(({ text }) => text === "const");
    return {
      name,
      type: passed,
      typeName: typeNameOf(declaration),
      storage: "parameter",
      isConst: false,
      pointsToConst,
    };
  };
  const oldStyle = childrenOf(definition)
    .filter(({ type }) => type === "declaration")
    .flatMap((each) => fieldsOf(each, "declarator").map((declarator) => parameterOf(each, declarator)));
  const { parameters = null } = readDeclarator(definition.childForFieldName("declarator"), UNKNOWN, scope);
  return childrenOf(parameters)
    .filter(({ text }) => text !== "void")
    .map((each): Variable => {
      const declarator = each.childForFieldName("declarator");
      if (declarator) return parameterOf(each, declarator);
      const untyped: Variable = { name: each.text, type: UNKNOWN, typeName: "", storage: "parameter", isConst: false };
      return oldStyle.find(({ name }) => name === each.text) ?? untyped;
    });
}
