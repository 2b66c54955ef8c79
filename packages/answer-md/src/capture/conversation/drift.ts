// Signs that a product has changed its markup, so that its row no longer holds.
import { type Diagnostic, quote } from "@kit/core";
import { anchorOf } from "../anchor.js";
import { isControl } from "../controls.js";
import { holeOf, isProse } from "../holes.js";
import type { CaptureCode } from "../options.js";
import { readText } from "../read-text.js";
import type { SavedPage } from "../saved-page.js";
import { type AnyNode, closest, type Element, isTag, outermost } from "../tree.js";
import { type Markup, type Place, shownMatches } from "./layout.js";

const QUOTED_LENGTH = 80;

/** With the index of the turn that it is about. */
export type Sign = readonly [turn: number, warning: Diagnostic<CaptureCode>];

function warningAt(element: Element, page: SavedPage, code: CaptureCode, message: string): Diagnostic<CaptureCode> {
  return { code, severity: "warning", message, ...page.lines.positionAt(element.startIndex) };
}

export function unpairedTurns(places: readonly Place[], page: SavedPage): Sign[] {
  const CAUSE = "The page may hold only a part of the conversation, or its markup has changed.";
  return places.flatMap(({ role, element }, at): Sign[] => {
    const isPaired = role === "question" ? places[at + 1]?.role === "answer" : places[at - 1]?.role === "question";
    const lack =
      role === "question" ? "This question has no answer after it." : "This answer has no question before it.";
    return isPaired ? [] : [[at, warningAt(element, page, "unpaired-turn", `${lack} ${CAUSE}`)]];
  });
}

/** Prose that no turn holds, and prose in an answer that is not where the product keeps an answer's words. */
export function strayProse(places: readonly Place[], page: SavedPage, markup: Markup): Sign[] {
  const turnAt = new Map(places.map(({ element }, at) => [element, at]));
  const bodies = outermost(shownMatches(page, markup.prose));
  const known = new Set([...turnAt.keys(), ...bodies]);
  const around = new Set<Element>();
  for (const { parent } of known) closest(parent, (each) => around.has(each) || !around.add(each));

  const signs: Sign[] = [];
  /** The last turn that began. */
  let turn = -1;
  let isInTurn = false;

  /** Between turns, nothing else tells of a control that holds prose, as an attachment's tile does. */
  function textOf(element: Element): string {
    const { text, removed } = readText(element, page);
    const missed = isInTurn ? [] : removed.filter((control) => holeOf(control, page));
    return [text, ...missed.map((control) => readText(control, page).text)].join(" ");
  }

  function check(node: AnyNode): void {
    const text = (isTag(node) ? textOf(node) : node.data).replace(/\s+/g, " ").trim();
    if (!isProse(text)) return;
    const element = closest(isTag(node) ? node : node.parent, () => true) ?? (places[turn] as Place).element;
    const where = isInTurn
      ? `is in the answer, but not where ${markup.name} has an answer's words. It was kept`
      : "belongs to no question or answer, and was left out";
    const message = `${anchorOf(element)} ${where}: ${quote(text, QUOTED_LENGTH)}.`;
    // What follows a question may be the start of its answer.
    const about = !isInTurn && places[turn]?.role === "question" && places[turn + 1] ? turn + 1 : Math.max(0, turn);
    signs.push([about, warningAt(element, page, "stray-text", message)]);
  }

  function visitTurn(element: Element, at: number): void {
    [turn, isInTurn] = [at, true];
    if (places[at]?.role === "answer" && markup.prose && !markup.prose(element)) element.children.forEach(visit);
    isInTurn = false;
  }

  function visit(node: AnyNode): void {
    const isAmongTurns = isInTurn || (turn >= 0 && turn < places.length - 1);
    if (!isTag(node)) return void (isAmongTurns && check(node));
    const at = turnAt.get(node);
    if (at !== undefined) return void visitTurn(node, at);
    const isLeftOut = isControl(node, page.lookOf(node), false) || page.isRemoved?.(node);
    if (around.has(node)) return void (isInTurn && isLeftOut ? undefined : node.children.forEach(visit));
    // An answer's words outside any turn are missed wherever they are, as in a panel at the side.
    if (!isLeftOut && (known.has(node) ? !isInTurn : isAmongTurns)) check(node);
  }

  page.elements[0]?.parent.children.forEach(visit);
  return signs;
}
