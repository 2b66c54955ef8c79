// Types and declarators, as the grammar gives them.
import { childrenOf, fieldsOf, type SyntaxNode } from "./grammar.js";
import { type Declaration, structOf } from "./layout.js";
import type { Scope } from "./scope.js";
import { constantOf, type Expression } from "./syntax.js";
import { type CType, INT, standardType, UNKNOWN, UNSIGNED } from "./types.js";

export interface Declarator {
  readonly name?: string;
  readonly type: CType;
  /** Of a function. */
  readonly parameters?: SyntaxNode | null;
  /** Of an array whose length is no constant. */
  readonly length?: Expression;
  readonly value?: SyntaxNode | null;
}

export function namedType(name: string, scope: Scope): CType | undefined {
  const meaning = scope.find(name);
  return standardType(name) ?? (meaning?.is === "type" ? meaning.type : undefined);
}

/** It also declares the structs and enumerators that the specifier defines. */
export function readSpecifier(node: SyntaxNode | null, scope: Scope): CType {
  if (!node) return INT;
  switch (node.type) {
    case "struct_specifier":
    case "union_specifier":
      return scope.nested(node, () => readStruct(node, scope));
    case "enum_specifier":
      return readEnum(node, scope);
    case "macro_type_specifier":
      return UNKNOWN;
    default:
      return namedType(node.text, scope) ?? UNKNOWN;
  }
}

/** As in a cast or a `sizeof`. */
export function readTypeName(node: SyntaxNode | null, scope: Scope): CType {
  if (!node) return UNKNOWN;
  const base = readSpecifier(node.childForFieldName("type"), scope);
  return readDeclarator(node.childForFieldName("declarator"), base, scope).type;
}

export function readDeclarator(declarator: SyntaxNode | null, base: CType, scope: Scope): Declarator {
  let found: Declarator = { type: base };
  for (let node = declarator; node; node = node.childForFieldName("declarator") ?? innerOf(node)) {
    const { type } = found;
    const kind = node.type.replace("abstract_", "");
    if (kind === "init_declarator") found = { ...found, value: node.childForFieldName("value") };
    else if (kind === "pointer_declarator") found = { ...found, type: { kind: "pointer", to: type } };
    else if (kind === "function_declarator")
      found = { ...found, type: { kind: "function", returns: type }, parameters: node.childForFieldName("parameters") };
    else if (kind === "array_declarator") {
      const written = node.childForFieldName("size");
      const size = written?.isNamed ? scope.expression(written) : undefined;
      if (size?.kind === "constant" && size.value === undefined && size.name)
        scope.declared.unknownLengths.push({ name: size.name, file: scope.file, line: size.line });
      const length = size?.kind === "constant" ? undefined : size;
      found = {
        ...found,
        type: { kind: "array", to: type, length: size && constantOf(size), hasLength: size !== undefined },
        length,
      };
    } else if (!kind.endsWith("_declarator")) return { ...found, name: node.text };
  }
  return found;
}

function innerOf(node: SyntaxNode): SyntaxNode | null {
  return /parenthesized|attributed/.test(node.type) ? node.firstNamedChild : null;
}

function readStruct(node: SyntaxNode, scope: Scope): CType {
  const { declared, file } = scope;
  const body = node.childForFieldName("body");
  const tag = node.childForFieldName("name")?.text ?? `${file}:${scope.lineOf(node)}:${node.startIndex}`;
  if (!body) return { kind: "struct", tag, layout: () => declared.structs.find(tag, file) };
  const fields = childrenOf(body).flatMap((field) => readFields(field, scope));
  const struct = structOf(fields, node.type === "union_specifier", scope.isPacked);
  declared.structs.add(tag, file, struct, scope.isShared);
  return { kind: "struct", tag, layout: () => struct };
}

function readFields(node: SyntaxNode, scope: Scope): Declaration[] {
  if (node.type.startsWith("preproc_")) return childrenOf(node).flatMap((field) => readFields(field, scope));
  if (node.type !== "field_declaration") return [];
  const base = readSpecifier(node.childForFieldName("type"), scope);
  const declarators = fieldsOf(node, "declarator");
  if (declarators.length === 0) return base.kind === "struct" ? [{ type: base }] : [];
  return declarators.map((each) => {
    const { name = "", type } = readDeclarator(each, base, scope);
    const width = each.nextNamedSibling?.type === "bitfield_clause" ? each.nextNamedSibling.firstNamedChild : null;
    return { name, type, bits: width ? constantOf(scope.expression(width)) : undefined };
  });
}

function readEnum(node: SyntaxNode, scope: Scope): CType {
  // GCC makes it signed only if it has a negative value.
  let type = node.childForFieldName("body") ? UNSIGNED : INT;
  let next: number | undefined = 0;
  for (const enumerator of childrenOf(node.childForFieldName("body"))) {
    const [name, written] = [enumerator.childForFieldName("name"), enumerator.childForFieldName("value")];
    if (enumerator.type !== "enumerator" || !name) continue;
    const value: number | undefined = written ? constantOf(scope.expression(written)) : next;
    scope.declare(name.text, { is: "constant", value });
    next = value === undefined ? undefined : value + 1;
    if (value === undefined || value < 0) type = INT;
  }
  return type;
}
