// Which question each answer is to, and the turns that do not pair up.
import type { SavedPage } from "../saved-page.js";
import { type TurnPlace, type TurnWarning, warningAt } from "./layout.js";

const CAUSE = "The page may hold only a part of the conversation, or its markup has changed.";

/** How many turns the page's own numbers say are missing between two. Undefined where it numbers none. */
function missingBetween(before: TurnPlace | undefined, after: TurnPlace): number | undefined {
  return before?.number === undefined || after.number === undefined
    ? undefined
    : Math.max(0, after.number - before.number - 1);
}

/** For each answer, the index of its question. A second answer has the first's only where numbers show that none is missing. */
export function questionsOf(places: readonly TurnPlace[]): (number | undefined)[] {
  let asked: number | undefined;
  return places.map((place, at) => {
    const [before, missing] = [places[at - 1], missingBetween(places[at - 1], place)];
    if (place.role === "question" || missing) asked = undefined;
    else if (before?.role === "question") asked = at - 1;
    else if (missing === undefined) asked = undefined;
    return asked;
  });
}

export function unpairedTurns(places: readonly TurnPlace[], page: SavedPage): TurnWarning[] {
  return places.flatMap((place, at): TurnWarning[] => {
    const missing = missingBetween(places[at - 1], place);
    const faults = [
      !!missing && `The page lacks ${missing} of the turns before this one. Scroll through it, and save it again.`,
      place.role === "question" &&
        places[at + 1]?.role !== "answer" &&
        `This question has no answer after it. ${CAUSE}`,
      place.role === "answer" &&
        !missing &&
        places[at - 1]?.role !== "question" &&
        `This answer does not follow a question. ${CAUSE}`,
    ];
    return faults.flatMap((message) =>
      message ? [[at, warningAt(place.element, page, "unpaired-turn", message)] as const] : [],
    );
  });
}
