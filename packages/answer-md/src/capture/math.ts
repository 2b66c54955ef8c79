// Formulas, which pages hold several times over: as TeX, as MathML and as boxes for the eye.

import type { Look } from "./styles.js";
import { type Element, isTag, textIn } from "./tree.js";

export interface Formula {
  /** Empty for a rendering whose TeX follows it. */
  readonly text: string;
  readonly isTex: boolean;
  readonly isDisplay: boolean;
}

const TEX_ATTRIBUTES = ["data-math", "data-latex", "data-tex", "alttext"] as const;
const INVISIBLE = /[\u200b\u2061-\u2064]/g;

export function formulaOf(element: Element, look: Look): Formula | undefined {
  const { name, attribs } = element;
  if (name === "script" && /^math\/tex/i.test(attribs.type ?? ""))
    return { text: textIn(element).trim(), isTex: true, isDisplay: /display/.test(attribs.type ?? "") };
  if (!look.math && name !== "math" && name !== "mjx-container" && attribs["data-math"] === undefined) return undefined;
  if (look.math === "mathjax-2" && name !== "mjx-container" && hasTexAfter(element))
    return { text: "", isTex: true, isDisplay: false };

  const math = find(element, (each) => each.name === "math");
  const annotation = find(
    element,
    (each) => each.name === "annotation" && /tex(?!t)/i.test(each.attribs.encoding ?? ""),
  );
  const holder = find(element, (each) => TEX_ATTRIBUTES.some((key) => each.attribs[key]));
  const tex = annotation ? textIn(annotation) : TEX_ATTRIBUTES.map((key) => holder?.attribs[key]).find(Boolean);
  const isDisplay =
    /display|block/i.test(attribs.class ?? "") || attribs.display === "true" || math?.attribs.display === "block";
  const visible = (): string =>
    (math ? linear(math) : linearBoxes(element)).replace(INVISIBLE, "").replace(/\s+/g, " ").trim();
  return tex?.trim() ? { text: tex.trim(), isTex: true, isDisplay } : { text: visible(), isTex: false, isDisplay };
}

/** MathJax 2 puts a preview, the rendering and a script with the source side by side. */
function hasTexAfter({ next }: Element): boolean {
  const following = [next, next?.next, next?.next?.next, next?.next?.next?.next].filter(
    (node) => node && isTag(node),
  ) as Element[];
  const script = following.find(({ attribs }) => !/MathJax|MJX/.test(attribs.class ?? ""));
  return script?.name === "script" && /^math\/tex/i.test(script.attribs.type ?? "");
}

function find(element: Element, matches: (element: Element) => boolean): Element | undefined {
  if (matches(element)) return element;
  for (const child of element.children) {
    const found = isTag(child) ? find(child, matches) : undefined;
    if (found) return found;
  }
  return undefined;
}

/** In brackets, unless it is one number or word, or one sign. */
export function grouped(text: string): string {
  return /^(?:[\p{L}\p{N}]+|\d+\.\d+|.)$/u.test(text) ? text : `(${text})`;
}

const LAYOUTS: Readonly<Record<string, (parts: string[]) => string>> = {
  msup: ([base, up = ""]) => `${base}^${grouped(up)}`,
  msub: ([base, down = ""]) => `${base}_${grouped(down)}`,
  msubsup: ([base, down = "", up = ""]) => `${base}_${grouped(down)}^${grouped(up)}`,
  mfrac: ([over = "", under = ""]) => ` ${grouped(over)}/${grouped(under)} `,
  msqrt: (parts) => `√(${parts.join("")})`,
  mroot: ([base, degree = ""]) => `(${base})^(1/${grouped(degree)})`,
  mfenced: (parts) => `(${parts.join(", ")})`,
  mtable: (rows) => rows.join("; "),
  mtr: (cells) => cells.join(", "),
  semantics: ([shown = ""]) => shown,
  mphantom: () => "",
};
const SAME_LAYOUT: Readonly<Record<string, string>> = { mover: "msup", munder: "msub", munderover: "msubsup" };

/** MathML on one line. */
function linear(element: Element): string {
  const children = element.children.filter(isTag);
  if (children.length === 0) return textIn(element);
  const name = SAME_LAYOUT[element.name] ?? element.name;
  const parts = children.map(linear);
  return Object.hasOwn(LAYOUTS, name)
    ? (LAYOUTS[name] as (parts: string[]) => string)(parts.map((part) => part.trim()))
    : parts.join("");
}

/** KaTeX's boxes on one line. It stacks them from the bottom up. */
function linearBoxes(element: Element): string {
  const has = (each: Element, name: string): boolean => each.attribs.class?.split(" ").includes(name) ?? false;
  const stack =
    has(element, "msupsub") || has(element, "mfrac") ? find(element, (each) => has(each, "vlist")) : undefined;
  if (!stack) return element.children.map((child) => (isTag(child) ? linearBoxes(child) : textIn(child))).join("");
  const [lower = "", upper] = stack.children
    .filter(isTag)
    .map((each) => linearBoxes(each).replace(INVISIBLE, "").trim())
    .filter(Boolean);
  if (has(element, "mfrac")) return ` ${grouped(upper ?? "")}/${grouped(lower)} `;
  if (upper !== undefined) return `_${grouped(lower)}^${grouped(upper)}`;
  // Only a stack that hangs below the line has a second row.
  const hangs = isTag(stack.parent) && stack.parent.next !== null;
  return `${hangs ? "_" : "^"}${grouped(lower)}`;
}
