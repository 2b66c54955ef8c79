// A citation's chip stands right after the words it is about. Only its style keeps `20` and `1` from being `201`.

import { breaksOf, scriptOf } from "./layout.js";
import type { Look } from "./styles.js";
import { type AnyNode, type Element, isTag, isText, textIn } from "./tree.js";

const NAMED = /citation|footnote/;
const SOURCE_CLASS = /source|ref|chip|pill|badge/i;
/** A longer text is the sentence that is cited. */
const LONGEST_CHIP = 30;
/** A pill holds the names of several sites, and shows one at a time. */
const LONGEST_PILL = 120;
/** In characters of markup, with its pop-up. */
const LARGEST_CHIP = 4000;

export function isChip(element: Element, look: Look): boolean {
  const { name, attribs, prev, startIndex, endIndex } = element;
  if (endIndex - startIndex > LARGEST_CHIP) return false;
  const testId = attribs["data-testid"];
  // ChatGPT's pill is in a wrapper, and may follow a space.
  if (testId !== undefined && NAMED.test(testId) && holdsLink(element) && breaksOf(element, look) === 0)
    return textIn(element).trim().length <= LONGEST_PILL;
  if (!prev) return false;
  const before = isText(prev) ? prev.data.charAt(prev.data.length - 1) : undefined;
  if (before?.trim() === "" || breaksOf(element, look) > 0) return false;
  if (look.isCitation || NAMED.test(name) || NAMED.test(testId ?? "") || isMarkedAsNote(element))
    return textIn(element).trim().length <= LONGEST_CHIP;
  // A plain link or source is one when its figures would run on from those before it.
  const runsOn = before === undefined ? name === "a" && isTag(prev) && prev.name === "a" : /\d/.test(before);
  // A script marks its own links.
  const isSource =
    runsOn &&
    !scriptOf(element, look) &&
    (holdsLink(element) || name === "cite" || SOURCE_CLASS.test(attribs.class ?? ""));
  return isSource && /^\d+$/.test(textIn(element).trim());
}

function isMarkedAsNote({ attribs }: Element): boolean {
  return attribs.role === "doc-noteref" || attribs["data-citation"] !== undefined;
}

export function holdsLink(node: AnyNode): boolean {
  return isTag(node) && (node.name === "a" || node.children.some(holdsLink));
}
