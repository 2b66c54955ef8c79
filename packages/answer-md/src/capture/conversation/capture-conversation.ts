import { capDiagnostics, type Diagnostic, fail, ok, type Result } from "@kit/core";
import { captureElement, invalid } from "../capture-element.js";
import { type Capture, type CaptureCode, type CaptureOptions, readRules } from "../options.js";
import { readText } from "../read-text.js";
import { openPage, type SavedPage } from "../saved-page.js";
import { closest, type Element, outermost } from "../tree.js";
import { strayProse, unpairedTurns } from "./drift.js";
import { compileProduct, findTurns, type Markup, type Place, shownMatches } from "./layout.js";
import { likelyScopes } from "./likely-scopes.js";
import { type ChatProduct, PRODUCTS } from "./products.js";

export interface ConversationOptions extends Omit<CaptureOptions, "scope" | "pick"> {
  /** More products, which are tried before the built-in ones. */
  readonly products?: readonly ChatProduct[];
}

export interface Turn extends Capture {
  readonly role: "question" | "answer";
  /** The text of an answer's reasoning panel, as far as the page holds it. */
  readonly reasoning?: string;
}

export interface Conversation {
  readonly product: string;
  readonly turns: readonly Turn[];
}

/** A conversation, with each turn's diagnostics still its own. */
export interface Transcript {
  readonly product: string;
  readonly turns: readonly { readonly turn: Turn; readonly diagnostics: readonly Diagnostic<CaptureCode>[] }[];
}

/** Every question and answer of a saved chat page, in order. A diagnostic's `path` is the index of its turn. */
export function captureConversation(
  html: string,
  options: ConversationOptions = {},
): Result<Conversation, CaptureCode> {
  return asConversation(transcribe(html, options));
}

export function asConversation(transcript: Result<Transcript, CaptureCode>): Result<Conversation, CaptureCode> {
  if (!transcript.ok) return transcript;
  const { product, turns } = transcript.value;
  const all = turns.flatMap(({ diagnostics }, at) => diagnostics.map((each) => ({ ...each, path: [at] })));
  return ok({ product, turns: turns.map(({ turn }) => turn) }, all);
}

export function transcribe(html: string, options: ConversationOptions): Result<Transcript, CaptureCode> {
  const rules = readRules("captureConversation", options);
  if (!rules.ok) return rules;
  const products: Markup[] = [];
  for (const product of [...(options.products ?? []), ...PRODUCTS]) {
    const compiled = compileProduct(product);
    if (!compiled.ok) return compiled;
    products.push(compiled.value);
  }
  const opened = openPage(html, options);
  if (!opened.ok) return opened;
  const found = findTurns(opened.value, products);
  if (!found) {
    const message = `This is no conversation of ${products.map(({ name }) => name).join(", ")}, or it was saved before it had loaded. Give a selector for its answers, or describe its product.`;
    return fail([{ code: "unknown-page", severity: "error", message }, ...likelyScopes(opened.value)]);
  }
  const { markup } = found;
  const leftOut = [rules.value.isRemoved, markup.controls, markup.reasoning];
  const isRemoved = (element: Element): boolean => leftOut.some((test) => test?.(element));
  return captureTurns(
    found.places,
    { ...opened.value, ...rules.value, isRemoved, isReasoning: markup.reasoning, skipsIcons: true },
    markup,
    options,
  );
}

/** A closed panel often holds its text still, at no height. */
function reasoningIn(panel: Element, { lookOf }: SavedPage): string {
  return readText(panel, { lookOf: (element) => ({ ...lookOf(element), isHidden: lookOf(element).isGone }) }).text;
}

function captureTurns(
  places: readonly Place[],
  page: SavedPage,
  markup: Markup,
  options: ConversationOptions,
): Result<Transcript, CaptureCode> {
  const turnAt = new Map(places.map(({ element }, at) => [element, at]));
  const turnOf = (inner: Element): number | undefined =>
    turnAt.get(closest(inner, (each) => turnAt.has(each)) as Element);
  const unfinished = new Set(shownMatches(page, markup.writing).map((sign) => turnOf(sign) ?? places.length - 1));
  const panels = places.map((): string[] => []);
  for (const panel of outermost(shownMatches(page, markup.reasoning)))
    panels[turnOf(panel) ?? -1]?.push(reasoningIn(panel, page));
  const signs = places.map((): Diagnostic<CaptureCode>[] => []);
  for (const [at, sign] of [...unpairedTurns(places, page), ...strayProse(places, page, markup)]) signs[at]?.push(sign);

  const turns: Transcript["turns"][number][] = [];
  for (const [at, { role, element }] of places.entries()) {
    const whole = captureElement(element, page, options);
    const isUnfinished = role === "answer" && unfinished.has(at) && whole.ok && whole.value.reason !== "still-changing";
    const captured = isUnfinished
      ? invalid(whole, "still-changing", `The page shows that ${markup.name} was still writing this answer.`)
      : whole;
    if (!captured.ok) return captured;
    const reasoning = panels[at]?.filter(Boolean).join("\n\n");
    turns.push({
      turn: { role, ...captured.value, ...(reasoning && { reasoning }) },
      diagnostics: capDiagnostics(signs[at] ?? [], options.maxDiagnostics).concat(captured.diagnostics),
    });
  }
  return ok({ product: markup.name, turns });
}
