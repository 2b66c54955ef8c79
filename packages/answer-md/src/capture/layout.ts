// How a browser lays an element out, by its tag and its look.

import type { Look } from "./styles.js";
import { type AnyNode, type Element, isTag, isText, textIn } from "./tree.js";

const BLOCKS =
  "address article blockquote caption center dd details dialog div dl dt fieldset figcaption figure footer h1 h2 h3 h4 h5 h6 header hr legend li main menu ol option pre section summary table tr ul";
const CELL_ROLE = /^(?:cell|gridcell|columnheader|rowheader)$/;
const BREAKS = new Map([["p", 2], ...BLOCKS.split(" ").map((name) => [name, 1] as const)]);

/** The line breaks that an element has around it. */
export function breaksOf({ actsAs: name }: Element, { display }: Look): number {
  const breaks = BREAKS.get(name) ?? 0;
  return display === undefined ? breaks : display === "block" ? breaks || 1 : Number(name === "li" || name === "tr");
}

/** What these hold is for browsers that cannot show them. */
export function holdsFallback({ name }: Element): boolean {
  return name === "video" || name === "audio" || name === "canvas" || name === "iframe";
}

export function keepsSpaces({ name }: Element, look: Look, inherited: boolean): boolean {
  return look.keepsSpaces ?? (inherited || name === "pre");
}

export function isStruck({ name }: Element, look: Look): boolean {
  return look.isStruck === true || name === "del" || name === "s" || name === "strike";
}

export function scriptOf({ name }: Element, look: Look): Look["script"] {
  return name === "sup" || name === "sub" ? name : look.script;
}

export function isCell({ actsAs }: Element): boolean {
  return actsAs === "td" || actsAs === "th";
}

/** A cell that cannot be seen still holds its column, unless it is out of the layout. */
export function holdsColumn(element: Element, look: Look): boolean {
  return isCell(element) && !look.isGone && element.attribs.hidden === undefined;
}

export function isCheckbox(element: Element): boolean {
  const { name, attribs } = element;
  if (name === "input") return attribs.type?.toLowerCase() === "checkbox";
  return (
    attribs.role === "checkbox" && /^(?:true|false)$/.test(attribs["aria-checked"] ?? "") && !textIn(element).trim()
  );
}

export function isChecked({ name, attribs }: Element): boolean {
  return name === "input" ? attribs.checked !== undefined : attribs["aria-checked"] === "true";
}

/** Nothing but spaces stands beside it. */
function isAlone({ prev, next }: Element): boolean {
  const isSpace = (node: AnyNode): boolean => isText(node) && !node.data.trim();
  return (!prev || (!prev.prev && isSpace(prev))) && (!next || (!next.next && isSpace(next)));
}

export function isAllOfCell(element: Element): boolean {
  const { parent } = element;
  return (
    isTag(parent) &&
    isAlone(element) &&
    (isCell(parent) || CELL_ROLE.test(parent.attribs.role ?? "") || isAllOfCell(parent))
  );
}
