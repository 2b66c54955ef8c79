// Obligations on data that comes from a global or a field. They are judged when something is found to be stored there.
import { memo } from "../../../memo.js";
import type { Rules } from "../../rules/compile-rules.js";
import { followedBy, type Trail } from "../../trail.js";
import { isText } from "../domain/access-path.js";
import type { Obligation, Question, Site } from "../domain/obligation.js";
import { type Flow, isConfidential, UNCHECKED } from "../domain/value.js";
import { cellsOf } from "./cells.js";
import { type Hit, hitOf, sortOfData } from "./hit.js";
import { judge } from "./judge.js";

interface Waiting extends Obligation {
  readonly flow: Flow;
  /** It reads just what the cell holds, and no part of it. */
  readonly isWhole: boolean;
}

export class WaitingRoom {
  /** By cell. Obligations that ask the same of a cell wait as one. */
  private readonly waiting = new Map<string, Map<string, Waiting>>();

  constructor(private readonly rules: Rules) {}

  add(obligation: Question, to: Site | Obligation, trail: Trail): void {
    const { kind, flow } = obligation;
    // Where the buffer is the caller's, nothing is known of it.
    if (!flow || (kind === "output" && obligation.buffer?.path.kind === "input")) return;
    const buffer = obligation.buffer?.path.kind === "input" ? undefined : obligation.buffer;
    const question = `${kind} ${buffer?.path.entry?.visible} ${sortOfData(flow)} ${flow.isComputed}`;
    for (const [index, cell] of cellsOf(flow.path).entries()) {
      const isWhole = index === 0;
      const same = memo(this.waiting, cell, () => new Map<string, Waiting>());
      const waiting = memo(
        same,
        `${isWhole} ${question}`,
        (): Waiting => ({ kind, flow, buffer, isWhole, leadsTo: new Map() }),
      );
      if (!waiting.leadsTo.has(to)) waiting.leadsTo.set(to, trail);
    }
  }

  /** The hits that data in a cell gives. */
  wake({ label: cell = "", step }: Site, { flow: stored, trail, wasStored: before }: Hit): Hit[] {
    const wasStored = before !== "field" && cell.includes("#") ? "global" : "field";
    const way = followedBy(trail, { ...step, kind: "store" });
    return [...(this.waiting.get(cell)?.values() ?? [])].flatMap((waiting) => {
      // A number has no fields.
      if (stored?.isNumeric && !waiting.isWhole) return [];
      const flow = asLoaded(stored as Flow, waiting);
      if (waiting.kind === "store")
        return goesOn(flow)
          ? hitOf({
              kind: "store",
              fault: { is: "untrusted" },
              flow,
              wasStored,
              trail: way,
              to: waiting,
            })
          : [];
      const fault = judge({ ...waiting, flow }, this.rules);
      return typeof fault === "object"
        ? hitOf({ kind: waiting.kind, fault, flow, wasStored, trail: way, to: waiting })
        : [];
    });
  }
}

/** From cell to cell go secrets and text. What only may be data does not. */
function goesOn(flow: Flow): boolean {
  return flow.path.taint === "untrusted" ? !flow.isGuess && !flow.isNumeric : isConfidential(flow);
}

/** The stored data, with what the function that loads it has done to it. */
function asLoaded(stored: Flow, { flow: loaded, isWhole }: Waiting): Flow {
  // The check of a string is not one of a byte in it, nor that of a struct one of its field.
  const isSame = isWhole && isText(stored.path) === isText(loaded.path);
  return {
    ...stored,
    isComputed: stored.isComputed || loaded.isComputed,
    vetting: Math.max(isSame ? stored.vetting : UNCHECKED, loaded.vetting),
    isNumeric: stored.isNumeric || loaded.isNumeric,
    hidesSecret: stored.hidesSecret || loaded.hidesSecret,
    isGuess: stored.isGuess || loaded.isGuess,
  };
}
