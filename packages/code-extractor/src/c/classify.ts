// What a brace outside any function opens.

import type { Linkage } from "../outline.js";
import { type Declarator, declaratorAt, findDeclarator, isMacroName } from "./declarator.js";
import { ANGLES, type Item, PARENS } from "./head.js";
import { isCallable } from "./keywords.js";
import { LITERAL, SCOPE, WORD } from "./lexer.js";
import { CLOSE_BRACE, COLON, COMMA, EQUALS, STAR } from "./signs.js";

export interface FunctionHead {
  readonly is: "function";
  readonly name: string;
  readonly start: number;
  /** As far as the head tells. In a class, `static` means something else. */
  readonly linkage: Linkage;
  /** Where its code starts, if that is before the brace: at a constructor's initialiser list. */
  readonly codeStart?: number;
  /** The macro that stands in the place of a signature. */
  readonly macro?: string;
}

export type Opening =
  | FunctionHead
  /** A namespace, class or `extern "C"`, in which definitions go on. */
  | { readonly is: "scope"; readonly name: string; readonly kind: "namespace" | "class" | "extern" }
  /** A handler of a function whose whole body is a `try`. */
  | { readonly is: "catch" }
  /** Braces within the declaration, which goes on after them. */
  | { readonly is: "part" }
  /** An initialiser, an enum, a macro's block. */
  | { readonly is: "other" };

const CLASS_KEY = /^(?:class|struct|union|enum|namespace)$/;
const WEAK = /(?:\b|_)weak(?:\b|_)/i;
const STANDS_ALONE = /BEGIN|END(?:_|$)|^Q_(?:OBJECT|GADGET)$|PUSH|POP|DIAGNOSTIC|WARNING/;
const DECORATES = /^_[^A-Z]|ATTR|DEPRECATED|INLINE|API|EXPORT|PRINTF|FORMAT|NONNULL|TARGET|SECTION|REQUIRES|TEMPLATE/;

export function classify(items: readonly Item[], source: string, cpp: boolean, className: string): Opening {
  const last = items.at(-1);
  if (last?.kind === LITERAL && items.at(-2)?.text === "extern") return { is: "scope", name: "", kind: "extern" };
  if (cpp) {
    if (items[0]?.text === "catch") return { is: "catch" };
    const keyword = items.length - (last?.kind === PARENS ? 2 : 1);
    const inRequires =
      items[keyword]?.text === "requires" &&
      (last?.kind !== PARENS || /^(?:requires|&|\|)$/.test(items[keyword - 1]?.text ?? ""));
    // The braces of `enable_if_t<is_small<T>{}>`.
    const inArguments =
      items.some(({ kind, inner }) => kind === ANGLES && !inner) &&
      (last?.kind === ANGLES || /^[<,]$/.test(items.at(-2)?.text ?? ""));
    if (inRequires || inArguments) return { is: "part" };
  }
  if (items.some(({ kind }) => kind === EQUALS)) return { is: "other" };

  const declarator = findDeclarator(items, cpp, className);
  const key = items.findLastIndex(({ text }, i) => CLASS_KEY.test(text) && items[i - 1]?.text !== "enum");
  const bases = items.findIndex(({ kind }, i) => kind === COLON && i > key);
  // In `struct ALIGN(8) box {`, `class EXPORT(x) box {` and `namespace std VISIBLE(x) {` the brackets are a macro's.
  const decorated =
    declarator &&
    (declarator.first === key + 1 ||
      (isMacroName(declarator.name) && declarator.score < 2) ||
      items[key]?.text === "namespace");
  const isType =
    key >= 0 && (!declarator || key > declarator.last || (bases >= 0 && bases < declarator.first) || decorated);
  if (isType && (cpp || !declarator || !/class|namespace/.test(items[key]?.text ?? ""))) {
    if (items[key]?.text === "enum") return { is: "other" };
    const kind = items[key]?.text === "namespace" ? "namespace" : "class";
    return { is: "scope", name: typeName(items.slice(key + 1, bases < 0 ? undefined : bases)), kind };
  }
  if (!declarator || items[declarator.first - 1]?.text === "typedef") return { is: "other" };

  const rest = items.slice(declarator.last + 1);
  const initialisers = rest.find(({ kind }) => kind === COLON);
  if (initialisers && (last?.kind === WORD || last?.kind === ANGLES) && /^[:,]$/.test(memberLead(items)))
    return { is: "part" };
  if (rest.some(({ kind, inner }) => kind === ANGLES && !inner)) return { is: "part" };
  return { ...functionHead(items, declarator, source, className), codeStart: initialisers?.start };
}

function functionHead(items: readonly Item[], declarator: Declarator, source: string, className: string): FunctionHead {
  const start = startOf(items, declarator, source, className);
  const keyword = items.find((item) => item.text === "static" && item.start >= start);
  const nameStart = (items[declarator.first] as Item).start;
  // With a directive after it, the `static` may be in some builds only.
  const isStatic = keyword && !source.slice(keyword.end, nameStart).includes("#");
  const linkage = isStatic ? "internal" : WEAK.test(source.slice(start, nameStart)) ? "weak" : "external";
  return { is: "function", name: declarator.name, start, linkage };
}

/** What stands before the qualified name that the items end with. */
function memberLead(items: readonly Item[]): string {
  let i = items.length - 1;
  while (
    items[i]?.kind === ANGLES ||
    items[i]?.kind === SCOPE ||
    (items[i]?.kind === WORD && items[i + 1]?.kind !== WORD)
  )
    i--;
  return items[i]?.text ?? "";
}

/** `Box` of `EXPORT Box final`, and `a::b` of `a::b`. */
function typeName(items: readonly Item[]): string {
  const words = items.filter(
    ({ kind, text }, i) => kind === SCOPE || (kind === WORD && text !== "final" && items[i + 1]?.kind !== PARENS),
  );
  const plain = words.findLastIndex(({ text }) => !isMacroName(text));
  let at = plain < 0 || words[plain]?.kind === SCOPE ? words.length - 1 : plain;
  let name = words[at]?.text ?? "";
  for (; words[at - 1]?.kind === SCOPE && words[at - 2]; at -= 2) name = `${words[at - 2]?.text}::${name}`;
  return name;
}

/** A macro needs no semicolon, so the head may begin with some that have nothing to do with the function. */
function startOf(items: readonly Item[], { name, first }: Declarator, source: string, className: string): number {
  const parts = name.split("::");
  let typed = name === className || parts.at(-1) === parts.at(-2) || /~|^operator /.test(parts.at(-1) ?? "");
  let at = first;
  while (at > 0) {
    const previous = items[at - 1] as Item;
    const called = previous.kind === PARENS && items[at - 2]?.kind === WORD;
    const word = called ? (items[at - 2] as Item) : previous;
    const gap = source.slice(previous.end, (items[at] as Item).start);
    const lineBreak = gap.indexOf("\n");
    if (lineBreak >= 0 && typed && word.kind === WORD && isCallable(word.text, true)) {
      const apart = gap.includes("\n", lineBreak + 1);
      const macro = isMacroName(word.text) || word.text.startsWith("_");
      if (
        (apart && (macro || called)) ||
        (macro && STANDS_ALONE.test(word.text)) ||
        (called && !DECORATES.test(word.text))
      )
        break;
    }
    if (
      lineBreak >= 0 &&
      (word.kind === COLON || word.kind === COMMA || word.kind === CLOSE_BRACE || word.text === "_Pragma")
    )
      break;
    typed ||= word.kind === WORD;
    at -= called ? 2 : 1;
  }
  return (items[at] as Item).start;
}

/** The head `int f(a, b) int a`, whose parameters are declared after their brackets. */
export function oldStyleHead(items: readonly Item[], source: string): FunctionHead | undefined {
  for (let at = 0; at < items.length - 2; at++) {
    const declarator = items[at]?.kind === PARENS ? declaratorAt(items, at, false, "") : undefined;
    if (!declarator?.parameters.every(({ kind }, i) => kind === (i % 2 ? COMMA : WORD))) continue;
    const names = new Set(declarator.parameters.map(({ text }) => text));
    const declared = items
      .slice(declarator.last + 1, declarator.last + 40)
      .flatMap((item) => (item.inner?.[0]?.kind === STAR ? item.inner : item));
    if (declared.some(({ kind, text }) => kind === WORD && names.has(text))) {
      return functionHead(items, declarator, source, "");
    }
  }
  return undefined;
}
