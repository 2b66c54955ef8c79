// Which of the elements that are left out a reader would miss.

import { isControlTag, NEVER_SHOWN, precedesWordOrStop } from "./controls.js";
import { isAllOfCell } from "./layout.js";
import type { PageRules } from "./read-text.js";
import { isHidden, type Look } from "./styles.js";
import { bareText, type Element, isTag, tags, textIn } from "./tree.js";

const WRAPPERS = tags("span b strong i em u mark a");
const STRUCTURE = tags("tr li dd pre blockquote h1 h2 h3 h4 h5 h6");
/** Any text in these is someone's words. The last two are a drawing's labels. */
const TEXT_HOLDERS = tags("aside form textarea text foreignobject");
/** More than a control's label says: six words, fifteen letters of a script without spaces, or a sentence's end. */
const PROSE = /(?:\s+\S+){6}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]{15}|[^.][.。]$/u;
const LONGEST_LABEL = 200;
/** An icon's `alt` is shorter. */
const SHORTEST_CAPTION = 12;
const WORD_AND_SPACE = /[\p{L}\p{N},:]\s+$/u;
const CONTROL_WORD = /cop(?:y|i)|menu|more|audio|play|listen|read|コピー|メニュー|再生|読み上げ|复制/i;
const VALUELESS_INPUT = /^(?:hidden|submit|button|reset|radio|image)$/i;

/** The outermost stress or span that holds nothing but this element. */
function withWrappers(element: Element): Element {
  const { prev, next, parent } = element;
  return !prev && !next && isTag(parent) && WRAPPERS.has(parent.name) ? withWrappers(parent) : element;
}

/** Why a reader would miss a control, if so. What the caller asked to remove is not searched for content. */
export function holeOf(control: Element, { lookOf, isRemoved }: PageRules): string | undefined {
  if (control.attribs.shadowrootmode !== undefined) return "is a shadow root, which only capturePage reads";
  const look = lookOf(control);
  if (isHidden(control, look) || NEVER_SHOWN.has(control.name)) return undefined;
  if (standsAsWord(control)) return "was removed as a control, but stood in a sentence or filled a cell";
  const says = !isRemoved?.(control) && (saysMoreThanLabel(control, look) || holdsContent(control));
  return says ? "was removed as a control, but may hold a part of the answer" : undefined;
}

function saysMoreThanLabel(control: Element, look: Look): boolean {
  const text = textIn(control).trim();
  if (control.name === "svg") return control.attribs.role === "img" && Boolean(control.attribs["aria-label"] ?? text);
  // Only its class made it a control, as with `menu-name`.
  if (look.control === "named" && !isControlTag(control)) return /\p{L}/u.test(text) && !CONTROL_WORD.test(text);
  return isProse(text);
}

export function isProse(text: string): boolean {
  return text.length > LONGEST_LABEL || PROSE.test(` ${text}`);
}

function holdsContent(element: Element, isInHolder = false): boolean {
  const { name, actsAs, attribs, children } = element;
  if (isHidden(element)) return false;
  if (attribs["aria-checked"] !== undefined) return true;
  if (name === "img") return (attribs.alt ?? "").length >= SHORTEST_CAPTION;
  if (name === "input") return Boolean(attribs.value) && !VALUELESS_INPUT.test(attribs.type ?? "");
  const holds = isInHolder || STRUCTURE.has(actsAs) || TEXT_HOLDERS.has(name);
  // A form's own buttons say nothing more than they would outside it.
  const passesOn = holds && name !== "button" && !NEVER_SHOWN.has(name);
  return children.some((child) =>
    isTag(child) ? holdsContent(child, passesOn) : passesOn && child.data.trim() !== "",
  );
}

/** As a word of a sentence, or as all of a cell or a heading. */
function standsAsWord(control: Element): boolean {
  const element = withWrappers(control);
  const { prev, next, parent } = element;
  const says = textIn(control).trim() !== "";
  // With no space before it, it is an icon or a mark on the last word.
  const startsWord = prev ? WORD_AND_SPACE.test(bareText(prev).slice(-LONGEST_LABEL)) : says;
  const isHeading = says && !prev && !next && isTag(parent) && /^h[1-6]$/.test(parent.name);
  return (startsWord && precedesWordOrStop(element)) || isAllOfCell(element) || isHeading;
}
