// Which of the elements that are left out a reader would miss.

import { followsWord, NEVER_SHOWN, precedesWordOrStop } from "./controls.js";
import { isAllOfCell } from "./layout.js";
import { isHidden, type Look } from "./styles.js";
import { bareText, type Element, isTag, tags, textIn } from "./tree.js";

const WRAPPERS = tags("span b strong i em u mark a");

/** The outermost stress or span that holds nothing but this element. */
function withWrappers(element: Element): Element {
  const { prev, next, parent } = element;
  return !prev && !next && isTag(parent) && WRAPPERS.has(parent.name) ? withWrappers(parent) : element;
}

/** Whether a control that is shown leaves a hole: as a word of a sentence, or as all of a cell or a heading. */
export function leavesHole(control: Element, look: Look): boolean {
  if (isHidden(control, look) || NEVER_SHOWN.has(control.name)) return false;
  const element = withWrappers(control);
  const { prev, next, parent } = element;
  const says = textIn(control).trim() !== "";
  // With no space before it, it is an icon or a mark on the last word.
  const startsWord = prev ? bareText(prev).endsWith(" ") && followsWord(element) : says;
  const isHeading = says && !prev && !next && isTag(parent) && /^h[1-6]$/.test(parent.name);
  return (startsWord && precedesWordOrStop(element)) || isAllOfCell(element) || isHeading;
}
