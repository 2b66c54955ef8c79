import { capDiagnostics, type Diagnostic, fail, ok, type Result } from "@kit/core";
import { captureElement, invalid } from "../capture-element.js";
import { type Capture, type CaptureCode, type CaptureOptions, readRules, refuse } from "../options.js";
import { readText } from "../read-text.js";
import { openPage, type SavedPage, shownMatches } from "../saved-page.js";
import type { Look } from "../styles.js";
import { closest, type Element, outermost } from "../tree.js";
import { compileProduct, findTurns, type Layout, type Markup, type TurnPlace } from "./layout.js";
import { likelyScopes } from "./likely-scopes.js";
import { questionsOf, unpairedTurns } from "./pairing.js";
import { type ChatProduct, PRODUCTS } from "./products.js";
import { strayProse } from "./stray-prose.js";

export interface ConversationOptions extends Omit<CaptureOptions, "scope" | "pick"> {
  /** More products, which are tried before the built-in ones. */
  readonly products?: readonly ChatProduct[];
}

export interface Turn extends Capture {
  readonly role: "question" | "answer";
  /** For an answer: the index of the turn that asked for it, if the page holds that. */
  readonly question?: number;
  /** The text of an answer's reasoning panel, as far as the page holds it. */
  readonly reasoning?: string;
}

export interface Conversation {
  readonly product: string;
  readonly turns: readonly Turn[];
}

interface TurnEntry {
  readonly turn: Turn;
  readonly diagnostics: readonly Diagnostic<CaptureCode>[];
}

/** A conversation, with each turn's diagnostics still its own. */
export interface Transcript {
  readonly product: string;
  readonly turns: readonly TurnEntry[];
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
  try {
    return transcribePage({ ...opened.value, ...rules.value }, products, options);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return refuse("too-deep", "The page is nested too deep to find its turns. Give a selector for its answers.");
  }
}

function transcribePage(
  page: SavedPage,
  products: readonly Markup[],
  options: ConversationOptions,
): Result<Transcript, CaptureCode> {
  const layout = findTurns(page, products);
  if (!layout) {
    const message = `This is not a conversation of ${products.map(({ name }) => name).join(", ")}, or it was saved before it had loaded. Give a selector for its answers, or describe its product.`;
    return fail([{ code: "unknown-page", severity: "error", message }, ...likelyScopes(page)]);
  }
  const { controls, reasoning } = layout.markup;
  const isRemoved = (element: Element): boolean =>
    [page.isRemoved, controls, reasoning].some((test) => test?.(element));
  return captureTurns(layout, { ...page, isRemoved, isReasoning: reasoning, skipsIcons: true }, options);
}

/** For each turn, the text of the panels in it. One between turns is the next turn's, or else the last's. */
function reasoningOf({ places, markup }: Layout, page: SavedPage): string[] {
  // A closed panel often holds its text still, at no height.
  const lookOf = (element: Element): Look => ({ ...page.lookOf(element), isHidden: page.lookOf(element).isGone });
  const texts = places.map((): string[] => []);
  let at = 0;
  for (const panel of outermost(shownMatches(page, markup.reasoning))) {
    while (at < places.length - 1 && (places[at] as TurnPlace).element.endIndex < panel.startIndex) at++;
    texts[at]?.push(readText(panel, { lookOf }).text);
  }
  return texts.map((ofTurn) => ofTurn.filter(Boolean).join("\n\n"));
}

function captureTurns(layout: Layout, page: SavedPage, options: ConversationOptions): Result<Transcript, CaptureCode> {
  const { places, turnAt, markup } = layout;
  const turnOf = (inner: Element): number | undefined =>
    turnAt.get(closest(inner, (each) => turnAt.has(each)) as Element);
  const unfinished = new Set(shownMatches(page, markup.writing).map((sign) => turnOf(sign) ?? places.length - 1));
  const [reasonings, questions] = [reasoningOf(layout, page), questionsOf(places)];
  const doubts = places.map((): Diagnostic<CaptureCode>[] => []);
  for (const [at, warning] of [...unpairedTurns(places, page), ...strayProse(layout, page)]) doubts[at]?.push(warning);

  const turns: TurnEntry[] = [];
  for (const [at, { role, element }] of places.entries()) {
    // A question is no heading, though its page may show it as one.
    const isTitle = role === "question" && /^h[1-6]$/.test(element.name);
    const captured = captureElement(isTitle ? { ...element, actsAs: "div" } : element, page, options);
    if (!captured.ok) return captured;
    const [reasoning, question] = [reasonings[at], questions[at]];
    const entry = {
      turn: { role, ...captured.value, ...(question !== undefined && { question }), ...(reasoning && { reasoning }) },
      diagnostics: capDiagnostics(doubts[at] ?? [], options.maxDiagnostics).concat(captured.diagnostics),
    };
    const isNews = unfinished.has(at) && entry.turn.reason !== "still-changing";
    turns.push(
      isNews ? flawed(entry, "still-changing", `The page shows that ${markup.name} was still writing.`) : entry,
    );
  }
  return ok({ product: markup.name, turns });
}

/** An answer becomes INVALID. A question stays as it is, with the warning. */
export function flawed({ turn, diagnostics }: TurnEntry, reason: CaptureCode, message: string): TurnEntry {
  const marked = invalid(ok(turn, diagnostics), reason, message);
  return { turn: marked.ok && turn.role === "answer" ? marked.value : turn, diagnostics: marked.diagnostics };
}
