// Which product a page is of, and where its turns are.
import { ok, type Result } from "@kit/core";
import { anyOf, type CaptureCode } from "../options.js";
import type { Test } from "../read-text.js";
import type { SavedPage } from "../saved-page.js";
import { type Element, outermost } from "../tree.js";
import { isShown } from "../unfinished.js";
import type { ChatProduct } from "./products.js";

const SELECTOR_KEYS = ["page", "question", "answer", "prose", "controls", "reasoning", "writing"] as const;

/** A product with its selectors compiled. */
export type Markup = { readonly name: string } & { readonly [Key in (typeof SELECTOR_KEYS)[number]]?: Test };

export interface Place {
  readonly role: "question" | "answer";
  readonly element: Element;
}

/** Throws for a row that lacks what each must have. */
export function compileProduct(product: ChatProduct): Result<Markup, CaptureCode> {
  const { name, question, answer } = product;
  if (!name || !question || !answer) throw new TypeError("A product needs a name, a question and an answer.");
  let markup: Markup = { name };
  for (const key of SELECTOR_KEYS) {
    const test = anyOf(product[key] ?? []);
    if (!test.ok) return test;
    markup = { ...markup, [key]: test.value };
  }
  return ok(markup);
}

export function shownMatches({ elements, lookOf }: SavedPage, test: Test | undefined): Element[] {
  return test ? elements.filter((element) => test(element) && isShown(element, lookOf)) : [];
}

/** By the first product that knows the page and finds a turn in it. What is both a question and an answer is a question. */
export function findTurns(
  page: SavedPage,
  products: readonly Markup[],
): { markup: Markup; places: Place[] } | undefined {
  for (const markup of products) {
    const { question, answer } = markup as Required<Markup>;
    if (!page.elements.some(markup.page ?? answer)) continue;
    const turns = outermost(shownMatches(page, (element) => question(element) || answer(element)));
    const places = turns.map((element): Place => ({ role: question(element) ? "question" : "answer", element }));
    if (places.length > 0) return { markup, places };
  }
  return undefined;
}
