// What a saved page says of an answer that is not the one shown, or not whole.

import { isHidden, type Look } from "./styles.js";
import { closest, type Element, isTag } from "./tree.js";

/** Their end tags may be left out. */
const SELF_ENDING = /^(?:html|body|p|li|dd|dt|tr|td|th|img)$/;
const END_TAG_LENGTH = 200;

export function isClosedDetails({ name, attribs }: Element): boolean {
  return name === "details" && attribs.open === undefined;
}

function isFoldedAway({ name, parent }: Element): boolean {
  return name !== "summary" && isTag(parent) && isClosedDetails(parent);
}

export function isShown(answer: Element, lookOf: (element: Element) => Look): boolean {
  return !closest(answer, (each) => isHidden(each, lookOf(each)) || each.name === "template" || isFoldedAway(each));
}

export function saysBusy({ attribs }: Element, look: Look): boolean {
  return look.isBusy === true || attribs["aria-busy"] === "true" || attribs["data-is-streaming"] === "true";
}

export function isInBusy(answer: Element, lookOf: (element: Element) => Look): boolean {
  return closest(answer, (each) => saysBusy(each, lookOf(each))) !== undefined;
}

/** The page ends before the answer's end tag. */
export function isCutOff({ name, endIndex }: Element, html: string): boolean {
  if (endIndex < html.length - 1 || SELF_ENDING.test(name)) return false;
  return /<\/([^\s<>]+)\s*>$/.exec(html.slice(-END_TAG_LENGTH))?.[1]?.toLowerCase() !== name;
}
