// Where only a style sheet says what a page means, and the text cannot.

import type { Look } from "./styles.js";
import { closest, type Element, isTag, type Text } from "./tree.js";

type LookOf = (element: Element) => Look;

/** The nearest element around a text that is a link, or has a class or a style. */
function styledAround({ parent }: Text): Element | undefined {
  return closest(
    parent,
    ({ name, attribs }) => name === "a" || name === "small" || Boolean(attribs.class || attribs.style),
  );
}

/** For two texts whose figures touch: the element that may set them apart. The like spans of a streamed text do not. */
export function partingOf(before: Text, after: Text, lookOf: LookOf): Element | undefined {
  const [left, right] = [styledAround(before), styledAround(after)];
  if (left === right) return undefined;
  if (!left || !right) return right ?? left;
  const look = lookOf(right);
  const isAlike = left.name === right.name && right.name !== "a" && lookOf(left) === look && !look.hasMargin;
  const inner = right.startIndex > left.startIndex ? right : left;
  return isAlike ? undefined : inner;
}

export function doubtAboutStyle(element: Element, look: Look): string | undefined {
  if (element.attribs["data-kit-rolls"] !== undefined) return "shows only some of the digits that it holds";
  const isEmpty = (cell: Element): boolean =>
    /^(?:div|span)$/.test(cell.name) &&
    cell.next !== null &&
    cell.children.every((node) => !isTag(node) && !node.data.trim());
  return look.hasColumns && element.actsAs === element.name && element.children.filter(isTag).some(isEmpty)
    ? "is a grid with an empty cell, so the text does not tell its columns"
    : undefined;
}
