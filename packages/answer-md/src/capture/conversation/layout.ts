// Which product a page is of, and where its turns are.
import { type Diagnostic, ok, type Result } from "@kit/core";
import { anyOf, type CaptureCode } from "../options.js";
import type { Test } from "../read-text.js";
import { type SavedPage, shownMatches } from "../saved-page.js";
import { type Element, outermost } from "../tree.js";
import { type ChatProduct, SELECTOR_KEYS } from "./products.js";

/** A product with its selectors compiled. */
export type Markup = Pick<ChatProduct, "name" | "numberedBy"> & {
  readonly [Key in (typeof SELECTOR_KEYS)[number]]?: Test;
};

export interface TurnPlace {
  readonly role: "question" | "answer";
  readonly element: Element;
  /** As the page counts its turns. */
  readonly number?: number;
}

export interface Layout {
  readonly markup: Markup;
  readonly places: readonly TurnPlace[];
  /** The index of each turn, by its element. */
  readonly turnAt: ReadonlyMap<Element, number>;
}

/** With the index of the turn that it is about. */
export type TurnWarning = readonly [turn: number, warning: Diagnostic<CaptureCode>];

export function warningAt(
  element: Element,
  page: SavedPage,
  code: CaptureCode,
  message: string,
): Diagnostic<CaptureCode> {
  return { code, severity: "warning", message, ...page.lines.positionAt(element.startIndex) };
}

function numberOf({ attribs }: Element, { numberedBy = "" }: Markup): number | undefined {
  const digits = /\d{1,9}$/.exec(attribs[numberedBy] ?? "")?.[0];
  return digits === undefined ? undefined : Number(digits);
}

/** Throws for a row that lacks what each must have. */
export function compileProduct(product: ChatProduct): Result<Markup, CaptureCode> {
  const { name, question, answer } = product;
  if (!name || !question || !answer) throw new TypeError("A product needs a name, a question and an answer.");
  let markup: Markup = { name, numberedBy: product.numberedBy };
  for (const key of SELECTOR_KEYS) {
    const test = anyOf(product[key] ?? []);
    if (!test.ok) return test;
    markup = { ...markup, [key]: test.value };
  }
  return ok(markup);
}

/** By the first product that knows the page and finds a turn in it. What is both a question and an answer is a question. */
export function findTurns(page: SavedPage, products: readonly Markup[]): Layout | undefined {
  for (const markup of products) {
    const { question, answer } = markup as Required<Markup>;
    if (!page.elements.some(markup.page ?? answer)) continue;
    const turns = outermost(shownMatches(page, (element) => question(element) || answer(element)));
    const places = turns.map(
      (element): TurnPlace => ({
        role: question(element) ? "question" : "answer",
        element,
        number: numberOf(element, markup),
      }),
    );
    if (places.length > 0) return { markup, places, turnAt: new Map(turns.map((element, at) => [element, at])) };
  }
  return undefined;
}
