// Which elements are controls, or hidden, and so no part of an answer. When in doubt, an element is content.

import { isCell, isCheckbox } from "./layout.js";
import { isHidden, type Look } from "./styles.js";
import { type AnyNode, bareText, closest, type Element, isTag, isText, tags } from "./tree.js";

export const NEVER_SHOWN: ReadonlySet<string> = tags("script style template noscript");
const CONTROL_TAGS: ReadonlySet<string> = new Set([
  ...NEVER_SHOWN,
  ...tags("svg button form textarea select nav aside"),
]);
const CONTENT_TAGS = tags("p pre code ul ol li dl dt dd table tr td th h1 h2 h3 h4 h5 h6 blockquote figure math");
/** A label has fewer words, letters of a script without spaces, and nodes than these, and no figure or full stop. */
const SENTENCE = /\S+\s+\S+\s+\S+\s+\S|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]{10}|[.?。？:]\s*$|\d/u;
const MOST_NODES = 40;

export function isControlTag(element: Element): boolean {
  const { name, attribs } = element;
  const { role } = attribs;
  if (role === "checkbox" && isCheckbox(element)) return false;
  return (
    CONTROL_TAGS.has(name) ||
    (name === "input" && !isCheckbox(element)) ||
    // A heading that sorts its column is a button too.
    (role !== undefined && role.toLowerCase() === "button" && !isCell(element))
  );
}

export function isControl(element: Element, look: Look, isInLink: boolean): boolean {
  if (isHidden(element, look) || isControlTag(element)) return true;
  const mayNumberLine = look.isLineNumber || (look.isUnselectable && startsLineOfCode(element));
  if (mayNumberLine && element.children.length === 1 && /^\s*\d+\s*$/.test(bareText(element.children[0]))) return true;
  if (isInLink && element.attribs.role?.toLowerCase() === "tooltip") return true;
  // A link may be wrapped in what is called a tooltip, and then its only text is in there.
  if (isInLink && look.isPopUp) return (element.prev ?? element.next) !== null;
  return look.control !== undefined && isLabel(element, look.control === "button");
}

function startsLineOfCode({ prev, parent }: Element): boolean {
  if (prev && !bareText(prev).endsWith("\n")) return false;
  return closest(parent, ({ name }) => name === "pre") !== undefined;
}

function isLabel(element: Element, isButton: boolean): boolean {
  if (CONTENT_TAGS.has(element.name)) return false;
  let text = "";
  const pending: AnyNode[] = element.children.slice(0, MOST_NODES + 1);
  for (const [index, node] of pending.entries()) {
    if (index === MOST_NODES) return false;
    if (isText(node)) {
      if (!isButton && node.data.trim() && node.parent !== element && (node.parent as Element).name === "div")
        return false;
      text += node.data;
    } else if (isTag(node) && !isControlTag(node) && !isHidden(node)) {
      if (CONTENT_TAGS.has(node.name) || (node.name === "img" && !isButton)) return false;
      pending.push(...node.children.slice(0, MOST_NODES + 1));
    }
  }
  return text.length < 100 && !SENTENCE.test(text) && (isButton || !text.trim() || !standsInText(element));
}

function followsWord({ prev }: Element): boolean {
  return /[\p{L}\p{N},:] ?$/u.test(bareText(prev).slice(-4));
}

export function precedesWordOrStop({ next }: Element): boolean {
  return /^(?:\s+[\p{L}\p{N}]|[.,:;、。])/u.test(bareText(next).slice(0, 40));
}

/** As a word of a sentence, or as all that a cell, an item or a heading says. */
function standsInText(element: Element): boolean {
  const { prev, next, parent } = element;
  if (followsWord(element) || precedesWordOrStop(element)) return true;
  return !prev && !next && isTag(parent) && CONTENT_TAGS.has(parent.name);
}
