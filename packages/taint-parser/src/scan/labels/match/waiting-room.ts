// Demands on data that comes from a global or a field. They are judged when something is found to be stored there.
import { memo } from "../../../memo.js";
import type { Rules } from "../../rules/compile-rules.js";
import { followedBy, type Trail } from "../../trail.js";
import { isText } from "../domain/access-path.js";
import { tighten } from "../domain/bounds.js";
import type { Demand, Question, Site } from "../domain/obligation.js";
import { draftOf, type Flow, isConfidential, NO_BOUND, NONE, withField } from "../domain/value.js";
import { changed } from "../solver/arithmetic.js";
import { cellsOf } from "./cells.js";
import { type Hit, hitOf, sortOfData } from "./hit.js";
import { judge } from "./judge.js";

interface Waiting extends Demand {
  readonly flow: Flow;
  /** It reads just what the cell holds, and no part of it. */
  readonly isWhole: boolean;
}

export class WaitingRoom {
  /** By cell. Demands that ask the same of a cell wait as one. */
  private readonly waiting = new Map<string, Map<string, Waiting>>();

  constructor(private readonly rules: Rules) {}

  add(demand: Question, to: Site | Demand, trail: Trail): void {
    const { kind, flow, unit } = demand;
    // Where the buffer is the caller's, nothing is known of it.
    if (!flow || (kind === "output" && demand.buffer?.place.kind === "input")) return;
    const buffer = demand.buffer?.place.kind === "input" ? undefined : demand.buffer;
    const question = `${kind} ${unit} ${buffer?.room} ${sortOfData(flow)} ${flow.change}`;
    for (const [index, cell] of cellsOf(flow.place).entries()) {
      const isWhole = index === 0;
      // Bytes that were stored in a struct as a whole are not taken for its pointers.
      if (kind === "offset" && flow.change === "same" && !isWhole) break;
      const same = memo(this.waiting, cell, () => new Map<string, Waiting>());
      const waiting = memo(
        same,
        `${isWhole} ${question}`,
        (): Waiting => ({ kind, flow, buffer, unit, isWhole, leadsTo: new Map() }),
      );
      if (!waiting.leadsTo.has(to)) waiting.leadsTo.set(to, trail);
    }
  }

  /** The hits that data in a cell gives. */
  wake({ label: cell = "", step }: Site, { flow: stored, trail }: Hit): Hit[] {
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
              flow: blurred(flow),
              wasStored: true,
              trail: way,
              to: waiting,
            })
          : [];
      const fault = judge({ ...waiting, flow }, this.rules);
      return typeof fault === "object"
        ? hitOf({ kind: waiting.kind, fault, flow, wasStored: true, trail: way, to: waiting })
        : [];
    });
  }
}

/** From cell to cell go secrets, text, and numbers with no bound. What only may be data does not. */
function goesOn(flow: Flow): boolean {
  if (flow.place.taint !== "untrusted") return isConfidential(flow);
  return !flow.isGuess && (flow.max === Infinity || (isText(flow.place) && !flow.isNumeric));
}

/** So that there are few sorts of it. */
function blurred(flow: Flow): Flow {
  return Object.assign(draftOf(flow), { max: Infinity, isChecked: false, hasFloor: true });
}

/** The stored data, with what the function that loads it has done to it. */
function asLoaded(stored: Flow, { flow: loaded, isWhole }: Waiting): Flow {
  const flow = loaded.change === "same" ? draftOf(stored) : changed(stored, loaded.change);
  // The bounds of a string are not those of a byte in it, nor those of a struct those of its field.
  if (!isWhole || isText(stored.place) !== isText(loaded.place)) Object.assign(flow, NO_BOUND);
  flow.lengthOf = loaded.lengthOf && stored.place;
  flow.isLowered = false;
  flow.isNumeric ||= loaded.isNumeric;
  flow.hidesSecret ||= loaded.hidesSecret;
  flow.isGuess ||= loaded.isGuess;
  return withField(tighten(flow, loaded), "limits", NONE);
}
