// Images and icons, which say something that is not written in the page's text.

import { isAllOfCell } from "./layout.js";
import type { Element } from "./tree.js";

const EMOJI = /^(?:[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}✓✗]|\u200d|\ufe0f)+$/u;

/** An image's `alt` is text when it is an emoji, or all that a cell says. */
export function textOfImage(image: Element): string {
  const { alt = "" } = image.attribs;
  return EMOJI.test(alt) || isAllOfCell(image) ? alt : "";
}

/** Whether an element that gave no text is a picture with a meaning. In a link, that is the site's logo. */
export function isMeaningfulPicture(element: Element, isInLink: boolean): boolean {
  const { name, attribs } = element;
  if (isInLink || (name !== "img" && name !== "i" && attribs.role !== "img")) return false;
  return Boolean(name === "img" ? attribs.alt : (attribs["aria-label"] ?? attribs.title)) || isAllOfCell(element);
}
