import type { Extent, Obligation } from "../execute/summary.js";
import type { Context } from "./context.js";
import type { Effort } from "./effort.js";
import type { Question } from "./search.js";
import type { Slicer } from "./slice.js";

/** The size of a buffer may travel with it in this many callers. */
const FRAMES_WITH_EXTENTS = 3;

const inEntry = (frame: Context, { start, size, name }: Extent): Extent => ({
  name,
  start: frame.apply(start),
  size: frame.apply(size),
});

/** An obligation in the terms of its entry. */
export function questionOf(
  { is, address, length, carries, path }: Obligation,
  context: Context,
  slicer: Slicer,
  effort: Effort,
): Question {
  return {
    is,
    address: context.apply(address),
    length: context.apply(length),
    carries: carries && context.apply(carries),
    extents: () =>
      context
        .frames(FRAMES_WITH_EXTENTS)
        .flatMap((frame) => frame.context.summary.extents.map((each) => inEntry(frame.context, each))),
    onUndecided: (): void => {},
    slicer,
    ask: effort.askFor(context.summary),
    conditions: () => context.conditionsAt(path),
  };
}
