// A citation's chip stands right after the words it is about. Only its style keeps `20` and `1` from being `201`.
import { type AnyNode, type Element, isTag, isText } from "domhandler";
import { breaksOf } from "./layout.js";
import type { Look } from "./styles.js";
import { textIn } from "./tree.js";

const CHIP_TAGS: ReadonlySet<string> = new Set(["a", "span", "div", "sup", "small", "cite"]);
const NAMED = /citation|footnote/;
/** A longer text is the sentence that is cited. */
const LONGEST_CHIP = 30;
/** In characters of markup, with its pop-up. */
const LARGEST_CHIP = 4000;

export function isChip(element: Element, look: Look): boolean {
  const { name, attribs, prev, startIndex, endIndex } = element;
  // Only these tags and custom ones are ever a chip, which spares all others the tests below.
  if (!prev || !(CHIP_TAGS.has(name) || name.includes("-"))) return false;
  const isNamed = look.isCitation || NAMED.test(name) || NAMED.test(attribs["data-testid"] ?? "");
  if ((!isNamed && name !== "a") || breaksOf(element, look) > 0) return false;
  if ((endIndex ?? 0) - (startIndex ?? 0) > LARGEST_CHIP) return false;
  const before = isText(prev) ? prev.data.slice(-1) : undefined;
  if (isNamed) return before?.trim() !== "" && textIn(element).trim().length <= LONGEST_CHIP;
  // A plain link is one when its figures would run on from those before it.
  const runsOn = before === undefined ? isTag(prev) && prev.name === "a" : /\d/.test(before);
  return runsOn && /^\d+$/.test(textIn(element).trim());
}

export function holdsLink(node: AnyNode): boolean {
  return isTag(node) && (node.name === "a" || node.children.some(holdsLink));
}
