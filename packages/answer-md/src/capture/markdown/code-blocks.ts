// A block of code, without the toolbar that chat pages put in it or above it.

import { type PageRules, readText } from "../read-text.js";
import { CODE_EDITOR } from "../styles.js";
import { type AnyNode, type Element, isTag, isText } from "../tree.js";

const LANGUAGE_CLASS = /(?:^|\s)lang(?:uage)?-(\S+)/;
/** All that a toolbar says besides its controls. */
const LABEL = /^[\w#+.-]{0,20}$/;
/** A toolbar has fewer characters of markup than this. */
const LARGEST_TOOLBAR = 8000;

export const isEditor = ({ attribs }: Element): boolean => attribs.class?.split(" ").includes(CODE_EDITOR) === true;

/** The elements that hold code, which in a CodeMirror editor is a `div`. */
function codesIn(element: Element, found: Element[] = []): Element[] {
  for (const child of element.children.filter(isTag)) {
    if (child.name === "code" || isEditor(child)) found.push(child);
    else codesIn(child, found);
  }
  return found;
}

function languageOf(...elements: (Element | undefined)[]): string | undefined {
  const named = elements.map(
    (each) => each && (LANGUAGE_CLASS.exec(each.attribs.class ?? "")?.[1] ?? each.attribs["data-language"]),
  );
  return named.find(Boolean)?.replace(/\s.*/s, "");
}

/** `label` is that of a toolbar above it. */
export function codeOf(pre: Element, rules: PageRules, label?: string): { value: string; language?: string } {
  const [code, ...others] = codesIn(pre);
  const beside =
    code &&
    readText(pre, { ...rules, isRemoved: (each) => each === code || rules.isRemoved?.(each) === true }).text.trim();
  const hasLooseText = pre.children.some((child) => isText(child) && child.data.trim());
  const isAllCode = others.length === 0 && !hasLooseText && beside !== undefined && LABEL.test(beside);
  const { text } = readText(isAllCode && code ? code : pre, rules, true);
  const language = languageOf(code, pre) ?? ((isAllCode && beside) || label);
  return { language, value: text.replace(/\n$/, "") };
}

function nextElement({ next }: AnyNode): Element | undefined {
  const node = next && isText(next) && !next.data.trim() ? next.next : next;
  return node && isTag(node) ? node : undefined;
}

/** The code that this element is the toolbar of, and what it says: at most a language, beside a control or the same name. */
export function asToolbar(element: Element, rules: PageRules): { pre: Element; label: string } | undefined {
  let pre = element.name === "div" ? nextElement(element) : undefined;
  while (pre?.name === "div" && pre.children.length === 1 && isTag(pre.children[0] as AnyNode))
    pre = pre.children[0] as Element;
  if (pre?.name !== "pre" || element.endIndex - element.startIndex > LARGEST_TOOLBAR) return undefined;
  const { text: label, removed } = readText(element, rules);
  const language = languageOf(codesIn(pre)[0], pre);
  const isToolbar = language
    ? label.toLowerCase() === language.toLowerCase() || (label === "" && removed.length > 0)
    : removed.length > 0;
  return LABEL.test(label) && isToolbar ? { pre, label } : undefined;
}
