// Several values in a row, where the schema wants one list of them, become one candidate.
import { isRecord } from "@kit/core";
import { choose } from "../choose/choose.js";
import { mayBeExample } from "../choose/examples.js";
import type { RepairCode } from "../codes.js";
import { type Candidate, candidateOf, jsonTextOf } from "../find/candidate.js";
import type { Found } from "../find/find-candidates.js";
import { RANKS } from "../find/rank.js";
import { after, type Fit, kept } from "./fit.js";
import { isSameJson, resembles } from "./recognize.js";
import { ANY, branchesOf, onlyListOf, type Shape } from "./shape.js";

const ONLY_SEPARATORS = /^[\s,;]*$/;

/** A candidate that is a list of others. */
export interface Joined extends Candidate {
  readonly joined: Fit;
}

export function isJoined(candidate: Candidate): candidate is Joined {
  return "joined" in candidate;
}

function itemShapeOf(shape: Shape): Shape | undefined {
  const lists = branchesOf(shape).flatMap((branch) =>
    branch.kind === "object" ? branchesOf(onlyListOf(branch)?.[1] ?? ANY) : branch,
  );
  return lists.find((each) => each.kind === "list")?.rest;
}

export function joinValues(found: Found, shape: Shape): Found {
  const { candidates, reply, search } = found;
  const item = candidates.length > 1 && search.marker === undefined ? itemShapeOf(shape) : undefined;
  if (!item) return found;
  const isItem = ({ value, problem, isUnclosed }: Candidate): boolean =>
    problem !== undefined ||
    isUnclosed ||
    (!resembles(value, shape) && (item.kind === "any" ? isRecord(value) : resembles(value, item)));
  const best = choose(found).candidate;
  const real = candidates.filter(
    (each) =>
      each.rank > RANKS.notJson && !mayBeExample(each, reply) && !(best.place === "fence" && each.place === "prose"),
  );
  const isWholeList = ({ value }: Candidate): boolean =>
    Array.isArray(value) && resembles(value, shape) && !resembles(value, item);
  // Lists in a row are parts of one, unless one starts as the first does, and so is another version of it.
  const [firstList, ...laterLists] = real.filter(isWholeList).map(({ value }) => value as unknown[]);
  const joinsLists = firstList !== undefined;
  const items = joinsLists ? real : real.filter(isItem);
  const isRow = items.every(({ start }, i) => i === 0 || ONLY_SEPARATORS.test(reply.slice(items[i - 1]?.end, start)));
  if (
    joinsLists &&
    (!isRow || !real.every(isWholeList) || laterLists.some((list) => isSameJson(list[0], firstList[0])))
  )
    return found;
  const [first, last] = [items[0], items.at(-1)];
  if (!first || !last || first === last || !items.includes(best)) return found;

  // No item is dropped, so one that cannot be read stands for the whole.
  const broken = items.find((each) => each.problem || (each.isUnclosed && each !== last));
  if (broken)
    return {
      ...found,
      candidates: [
        {
          ...broken,
          problem: broken.problem ?? {
            code: "unreadable",
            at: broken.start,
            reason: "This item breaks off.",
            reached: broken.end,
          },
        },
      ],
    };
  const whole = items.filter(({ isUnclosed }) => !isUnclosed || search.finished);
  const made = after(
    isRow && !joinsLists ? "to-list" : "joined-values",
    `Read ${items.length} values as one list.`,
    kept(null),
  );
  const counts = new Map<RepairCode, number>();
  for (const [code, count] of items.flatMap((each) => [...each.counts]))
    counts.set(code, (counts.get(code) ?? 0) + count);
  const listed = new Map<RepairCode, number>();
  const notes = items
    .flatMap((each) => each.notes)
    .filter(
      ({ code }) => (listed.set(code, (listed.get(code) ?? 0) + 1).get(code) as number) <= search.limits.maxDiagnostics,
    );
  const text = `[${whole
    .map((each) => (joinsLists ? jsonTextOf(each).slice(1, -1) : jsonTextOf(each)))
    .filter((part) => part.trim())
    .join(",")}]`;
  const origin = { text, from: 0, to: text.length, options: search };
  const joined: Joined = {
    ...candidateOf({
      start: first.start,
      end: last.end,
      place: best.place,
      value: whole.flatMap(({ value }) => (joinsLists ? value : [value])),
      notes,
      counts,
      origin,
    }),
    rank: best.rank,
    isAlone: true,
    joined:
      whole.length < items.length
        ? after("unfinished-item", "Dropped the last item, in which the text ends.", made)
        : made,
  };
  const taken = new Set(items);
  return {
    ...found,
    candidates: [...candidates.filter((each) => !taken.has(each)), joined].sort((a, b) => a.start - b.start),
  };
}
