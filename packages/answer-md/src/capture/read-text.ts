// One walk that writes an answer's text, and lists the controls that it leaves out and the noise that it does not.

import { isChip } from "./citations.js";
import { isControl } from "./controls.js";
import {
  breaksOf,
  holdsColumn,
  holdsFallback,
  isCell,
  isCheckbox,
  isChecked,
  isStruck,
  keepsSpaces,
  scriptOf,
} from "./layout.js";
import { createNumbering, type Numbering } from "./list-numbers.js";
import { formulaOf, grouped } from "./math.js";
import { noiseOf } from "./noise.js";
import { isMeaningfulPicture, textOfImage } from "./pictures.js";
import { isCurrencySign, priceRaised } from "./prices.js";
import { doubtAboutStyle, partingOf } from "./style-doubts.js";
import type { Look } from "./styles.js";
import { TableGrid } from "./table-grid.js";
import { TextWriter } from "./text-writer.js";
import { type AnyNode, type Element, isTag, isText, type Text } from "./tree.js";
import { isClosedDetails, saysBusy } from "./unfinished.js";

const STRUCK = "~~";
const INDENT = "  ";
const BRACKETED = /^[[(（【].*[\])）】]$/;

export type Test = (element: Element) => boolean;

export interface PageRules {
  readonly lookOf: (element: Element) => Look;
  readonly isRemoved?: Test;
  readonly isNoise?: Test;
}

export interface Reading {
  readonly text: string;
  readonly isBlank: boolean;
  readonly removed: readonly Element[];
  readonly noisy: readonly (readonly [Element, string])[];
  /** Formulas that have no TeX, and were written from how they look. */
  readonly withoutTex: readonly Element[];
  /** Their content is not in the page. */
  readonly frames: readonly Element[];
  /** Closed `details` whose content is in the text. */
  readonly folded: readonly Element[];
  /** Images and icons whose meaning is not in the text. */
  readonly pictures: readonly Element[];
  /** Where the page's layout says what the text may not, and why. */
  readonly unclear: readonly (readonly [Element, string])[];
  readonly holdsBusy: boolean;
}

/** What an element has from those around it. */
interface Context {
  readonly isPreserved: boolean;
  readonly isInCode: boolean;
  readonly isInLink: boolean;
  readonly isInListOrTable: boolean;
  readonly isInStruck: boolean;
  /** In a superscript or a citation's chip, links are citations. */
  readonly citations?: { count: number; readonly isChip?: boolean };
  readonly grid?: TableGrid;
  /** Of the list that it is in. */
  readonly numbering?: Numbering;
  readonly listDepth: number;
}

const OUTERMOST: Context = {
  isPreserved: false,
  isInCode: false,
  isInLink: false,
  isInListOrTable: false,
  isInStruck: false,
  citations: undefined,
  grid: undefined,
  numbering: undefined,
  listDepth: 0,
};

export function readText(root: Element, { lookOf, isRemoved, isNoise }: PageRules, isPreserved = false): Reading {
  let writer = new TextWriter();
  const removed: Element[] = [];
  const noisy: [Element, string][] = [];
  const withoutTex: Element[] = [];
  const frames: Element[] = [];
  const folded: Element[] = [];
  const pictures: Element[] = [];
  const unclear: [Element, string][] = [];
  let lastText: Text | undefined;
  let holdsBusy = false;
  const isLeftOut = (element: Element, look: Look, isInLink: boolean): boolean =>
    isControl(element, look, isInLink) || isRemoved?.(element) === true;

  const isFoldedContent = (node: AnyNode): boolean =>
    isText(node) ? node.data.trim() !== "" : node.name !== "summary" && !isLeftOut(node, lookOf(node), false);

  function visit(element: Element, outer: Context): void {
    const look = lookOf(element);
    const formula = formulaOf(element, look);
    const isTexScript = formula !== undefined && element.name === "script";
    if (element !== root && !isTexScript && isLeftOut(element, look, outer.isInLink)) return void removed.push(element);

    holdsBusy ||= saysBusy(element, look);
    if (element.name === "iframe") frames.push(element);
    const breaks = formula?.isDisplay ? 1 : formula ? 0 : breaksOf(element, look);
    const before = writer.pieces;
    writer.block(breaks);
    if (formula) {
      if (writer.wouldJoinDigits(formula.text)) writer.words(" ", false);
      writer.words(formula.text, formula.isDisplay);
      if (startsWithDigit(element.next) && /\d$/.test(formula.text)) writer.words(" ", false);
      if (!formula.isTex) withoutTex.push(element);
    } else writeElement(element, look, outer);
    writer.block(breaks);
    if (writer.pieces === before) {
      if (isMeaningfulPicture(element, outer.isInLink)) pictures.push(element);
      return;
    }
    if (isClosedDetails(element) && element.children.some(isFoldedContent)) folded.push(element);
    // An answer's own element is often a live region, and has classes such as `with-feedback`.
    const own =
      element === root && element.attribs.role === "status" ? undefined : noiseOf(element, outer.isInListOrTable);
    // In code, classes name its syntax.
    const isNameless =
      element === root || (outer.isInLink && look.isPopUp) || (outer.isPreserved && element.name === "span");
    const kind =
      own ??
      (isNameless ? undefined : look.noise) ??
      (isNoise?.(element) ? "a match of the noise selectors" : undefined);
    if (kind) noisy.push([element, kind]);
  }

  function writeElement(element: Element, look: Look, outer: Context): void {
    const context = contextIn(element, look, outer);
    const isItem = element.name === "li";
    const number = isItem ? outer.numbering?.(element).label : undefined;
    const marker = number && `${number}. `;
    const strikes = context.isInStruck && !outer.isInStruck;
    const { margin } = writer;
    if (isItem && outer.listDepth > 1) writer.margin = INDENT.repeat(outer.listDepth - 1);
    if (marker) writer.lead(marker);
    if (strikes) writer.lead(STRUCK);

    const script = scriptOf(element, look);
    if (outer.citations && element.name === "a") writeCitation(textWithin(element, context), outer.citations);
    else if (isChip(element, look)) writeChip(element, context);
    else if (script && !outer.citations?.isChip) writeScript(element, script, context);
    else if (element.name === "img") writer.words(textOfImage(element), false);
    else if (element.name === "rt") writer.words(`(${textWithin(element, context)})`, false);
    else if (element.name === "rp" || holdsFallback(element)) writer.words("", false);
    else if (element.name === "br") writer.separator("\n");
    else if (isCheckbox(element)) writer.words(isChecked(element) ? "[x] " : "[ ] ", false);
    else writeChildren(element, context, look.hasGaps);

    const doubt = element.actsAs === "table" ? context.grid?.doubtAbout(element) : doubtAboutStyle(element, look);
    if (doubt) unclear.push([element, doubt]);
    if (strikes && !writer.unlead(STRUCK)) writer.trail(STRUCK);
    if (marker && writer.unlead(marker)) writer.words(marker, false);
    writer.margin = margin;
  }

  /** `outer` itself where nothing changes, as for most elements. */
  function contextIn(element: Element, look: Look, outer: Context): Context {
    const name = element.actsAs;
    const isPreserved = keepsSpaces(element, look, outer.isPreserved);
    const isInStruck = outer.isInStruck || isStruck(element, look);
    const isList = name === "ol" || name === "ul";
    if (
      !isList &&
      name !== "a" &&
      name !== "pre" &&
      name !== "table" &&
      isPreserved === outer.isPreserved &&
      isInStruck === outer.isInStruck
    )
      return outer;
    return {
      isPreserved,
      isInCode: outer.isInCode || name === "pre",
      isInLink: outer.isInLink || name === "a",
      isInListOrTable: outer.isInListOrTable || isList || name === "table",
      isInStruck,
      citations: outer.citations,
      grid: name === "table" ? new TableGrid() : outer.grid,
      numbering: isList ? createNumbering(element, look.listStyle, () => countItems(element)) : outer.numbering,
      listDepth: outer.listDepth + Number(isList),
    };
  }

  function countItems({ children }: Element): number {
    return children.filter((child) => isTag(child) && child.name === "li" && !isLeftOut(child, lookOf(child), false))
      .length;
  }

  function writeChildren({ actsAs: name, children }: Element, context: Context, hasGaps = false): void {
    let column: number | undefined;
    if (name === "tr") context.grid?.startRow();
    for (const child of children) {
      if (hasGaps && child.prev && !context.isPreserved) writer.words(" ", false);
      if (isText(child)) {
        // A line break right after <pre> is not shown.
        const text = name === "pre" && !child.prev ? child.data.replace(/^\r?\n/, "") : child.data;
        const parting =
          lastText && writer.wouldJoinDigits(text) && !context.isInCode && partingOf(lastText, child, lookOf);
        if (parting) unclear.push([parting, "has digits that run on from others, and may be a number of their own"]);
        writer.words(text, context.isPreserved, context.isInCode);
        lastText = child;
      } else if (isTag(child)) {
        if (isCell(child)) column = writeCell(child, context, name === "tr" ? context.grid : undefined, column);
        else visit(child, context);
      }
    }
  }

  /** `last` is the column of the cell before it. Gives its own, or `last` if it holds none. */
  function writeCell(cell: Element, context: Context, grid?: TableGrid, last?: number): number | undefined {
    const column = holdsColumn(cell, lookOf(cell)) ? (grid?.place(cell) ?? (last ?? -1) + 1) : last;
    const tabs = (column ?? 0) - (last ?? 0);
    if (tabs > 0) writer.separator("\t".repeat(tabs));
    const { isOnOneLine } = writer;
    writer.isOnOneLine = true;
    visit(cell, context);
    writer.isOnOneLine = isOnOneLine;
    return column;
  }

  /** On one line, and not yet written. */
  function textWithin(element: Element, context: Context): string {
    const outer = writer;
    const inner = new TextWriter();
    inner.isOnOneLine = true;
    writer = inner;
    writeChildren(element, context);
    writer = outer;
    return inner.text;
  }

  function writeCitation(text: string, citations: { count: number }): void {
    citations.count++;
    if (text) writer.words(BRACKETED.test(text) ? text : `[${text}]`, false);
  }

  function writeChip(element: Element, context: Context): void {
    const citations = { count: 0, isChip: true };
    const text = textWithin(element, { ...context, citations });
    if (citations.count > 0) writer.words(withoutDoubleBrackets(text), false);
    else writeCitation(text, context.citations ?? citations);
  }

  function writeScript(element: Element, script: "sup" | "sub", context: Context): void {
    const citations = { count: 0 };
    const text = textWithin(element, script === "sup" ? { ...context, citations } : context);
    if (!text) return;
    if (citations.count > 0) return void writer.words(withoutDoubleBrackets(text), false);
    const isWholeLink = context.isInLink && !element.prev && !element.next;
    if (script === "sup" && (isWholeLink || /^\[.*\]$/.test(text))) return void writeCitation(text, citations);
    if (isCurrencySign(text)) return void writer.words(text, false);
    const price = script === "sup" && priceRaised(text, writer.ending, element);
    if (price) {
      unclear.push([element, price.doubt]);
      return void writer.words(price.written, false);
    }
    const group = startsWithDigit(element.next) && /\d$/.test(text) ? `(${text})` : grouped(text);
    writer.words((script === "sup" ? "^" : "_") + group, false);
  }

  visit(root, { ...OUTERMOST, isPreserved });
  return {
    text: writer.text,
    isBlank: writer.pieces === 0,
    removed,
    noisy,
    withoutTex,
    frames,
    folded,
    pictures,
    unclear,
    holdsBusy,
  };
}

function startsWithDigit(node: AnyNode | null | undefined): boolean {
  if (node && isTag(node)) return node.name !== "sup" && node.name !== "sub" && startsWithDigit(node.children[0]);
  return node != null && isText(node) && /^\d/.test(node.data);
}

/** `[<a>1</a>]` has its brackets already. */
function withoutDoubleBrackets(text: string): string {
  return text.replace(/\[(\[[^[\]]*\])\]/g, "$1");
}
