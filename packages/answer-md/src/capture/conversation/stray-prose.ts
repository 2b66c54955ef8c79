// Prose that a product's selectors do not account for, which is a sign that the product has changed its markup.
import { quote } from "@kit/core";
import { anchorOf } from "../anchor.js";
import { isControl } from "../controls.js";
import { holeOf, isProse } from "../holes.js";
import { breaksOf } from "../layout.js";
import { readText } from "../read-text.js";
import { type SavedPage, shownMatches } from "../saved-page.js";
import { type AnyNode, type Element, isTag, outermost, type Root } from "../tree.js";
import { type Layout, type TurnPlace, type TurnWarning, warningAt } from "./layout.js";

const QUOTED_LENGTH = 80;

function ancestorsOf(elements: Iterable<Element>): Set<Element> {
  const found = new Set<Element>();
  for (const { parent } of elements)
    for (let each = parent; isTag(each) && !found.has(each); each = each.parent) found.add(each);
  return found;
}

/** Where the box starts that holds the first turn and no other. Its attachments are in there too. */
function startOfFirst([first, second]: readonly TurnPlace[]): number {
  let box = (first as TurnPlace).element;
  while (second && isTag(box.parent) && box.parent.endIndex < second.element.startIndex) box = box.parent;
  return box.startIndex;
}

/** Prose that no turn holds, and prose in an answer that is not where the product keeps an answer's words. */
export function strayProse({ places, turnAt, markup }: Layout, page: SavedPage): TurnWarning[] {
  const bodies = new Set(outermost(shownMatches(page, markup.prose)));
  const around = ancestorsOf([...turnAt.keys(), ...bodies]);
  const start = startOfFirst(places);
  const warnings: TurnWarning[] = [];
  /** The last turn that began. */
  let turn = -1;
  let isInTurn = false;

  /** Between turns, nothing else tells of a control that holds prose, as an attachment's tile does. */
  function textOf(node: AnyNode): string {
    if (!isTag(node)) return node.data;
    const { text, removed } = readText(node, page);
    const missed = isInTurn ? [] : removed.filter((control) => holeOf(control, page));
    return [text, ...missed.map((control) => readText(control, page).text)].join(" ");
  }

  /** `line` is a block, or the texts and inline elements between two. */
  function check(line: readonly AnyNode[]): void {
    const text = line.map(textOf).join(" ").replace(/\s+/g, " ").trim();
    if (!isProse(text)) return;
    // What follows a question may be the start of its answer.
    const isBeforeAnswer = !isInTurn && places[turn]?.role === "question" && turn < places.length - 1;
    const about = isBeforeAnswer ? turn + 1 : Math.max(0, turn);
    const [first] = line as [AnyNode];
    const element = [first, first.parent].find(isTag) ?? (places[about] as TurnPlace).element;
    const where = isInTurn
      ? `is in the answer, but not where ${markup.name} has an answer's words. It was kept`
      : "belongs to no question or answer, and was left out";
    const message = `${anchorOf(element)} ${where}: ${quote(text, QUOTED_LENGTH)}.`;
    warnings.push([about, warningAt(element, page, "stray-text", message)]);
  }

  const isLeftOut = (element: Element): boolean =>
    isControl(element, page.lookOf(element), false) || page.isRemoved?.(element) === true;

  function isAmongTurns(node: AnyNode): boolean {
    if (turn >= 0) return isInTurn || turn < places.length - 1;
    const element = isTag(node) ? node : node.parent;
    return isTag(element) && element.startIndex >= start;
  }

  function visitKnown(element: Element): void {
    const at = turnAt.get(element);
    if (at !== undefined) {
      [turn, isInTurn] = [at, true];
      if (places[at]?.role === "answer" && markup.prose && !markup.prose(element)) visitChildren(element);
      isInTurn = false;
    } else if (around.has(element)) {
      if (!isInTurn || !isLeftOut(element)) visitChildren(element);
      // An answer's words outside any turn are missed wherever they are, as in a panel at the side.
    } else if (!isInTurn && !isLeftOut(element)) check([element]);
  }

  function visitChildren({ children }: Element | Root): void {
    const line: AnyNode[] = [];
    for (const node of children) {
      if (isTag(node) && (turnAt.has(node) || around.has(node) || bodies.has(node))) {
        check(line.splice(0));
        visitKnown(node);
      } else if (!isAmongTurns(node) || (isTag(node) && isLeftOut(node))) continue;
      else if (isTag(node) && breaksOf(node, page.lookOf(node)) > 0) {
        check(line.splice(0));
        check([node]);
      } else line.push(node);
    }
    check(line);
  }

  visitChildren((page.elements[0] as Element).parent);
  return warnings;
}
