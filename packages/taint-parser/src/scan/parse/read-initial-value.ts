import { constant, field } from "./forms.js";
import { childrenOf, type SyntaxNode } from "./grammar.js";
import { extentOf } from "./layout.js";
import type { Scope } from "./scope.js";
import { constantOf, type Expression, type List } from "./syntax.js";
import { type CType, pointeeOf } from "./types.js";

const MOST_ITEMS_PLACED = 32;

/** A value, or a list in braces. */
export function readInitialValue(node: SyntaxNode | null, type: CType, scope: Scope): Expression {
  if (node?.type !== "initializer_list") return scope.expression(node);
  const line = scope.lineOf(node);
  const fields = (type.kind === "struct" && type.layout()?.fields) || [];
  const items: List["items"][number][] = [];
  const placed: List["placed"][number][] = [];
  let [position, length, nonZeroConstants, count, low, high] = [0, 0, 0, 0, 0, 0];
  for (const item of childrenOf(node)) {
    const isPair = item.type === "initializer_pair";
    const designator = isPair ? item.childForFieldName("designator") : null;
    const named = designator?.type === "field_designator" ? designator.firstNamedChild?.text : undefined;
    if (named) position = fields.findIndex(({ name }) => name === named);
    else if (designator?.type === "subscript_designator")
      position = constantOf(scope.expression(designator.firstNamedChild)) ?? Number.NaN;
    const name = named ?? fields[position]?.name;
    const member = name === undefined ? undefined : field(constant(0, line, type), name, line);
    const written = isPair ? item.childForFieldName("value") : item;
    const value = scope.nested(item, () => readInitialValue(written, member?.type ?? pointeeOf(type), scope));
    if (value.kind !== "constant") items.push({ key: member?.key ?? "[]", field: member, value });
    else if (value.value) nonZeroConstants++;
    const offset = member ? member.offset : type.kind === "array" ? position * extentOf(type.to) : Number.NaN;
    if (placed.length < MOST_ITEMS_PLACED && !Number.isNaN(offset))
      placed.push({ offset, type: member?.type ?? pointeeOf(type), value });
    const known = constantOf(value) ?? Number.NaN;
    [low, high] = [Math.min(low, known), Math.max(high, known)];
    count++;
    length = Math.max(length, ++position);
  }
  const range = Number.isNaN(low) ? undefined : { low, high };
  return {
    kind: "list",
    items,
    placed,
    isWhole: placed.length === count || (low === 0 && high === 0),
    range,
    length,
    nonZeroConstants,
    type,
    line,
  };
}
