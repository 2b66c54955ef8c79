// Collects the demands that are broken, and follows each to the sites behind it.
import { memo } from "../../../memo.js";
import type { Rules } from "../../rules/compile-rules.js";
import { followedBy } from "../../trail.js";
import type { Demand, Question, Raised, Site } from "../domain/obligation.js";
import { keyOf } from "../domain/value.js";
import { type Hit, hitOf, type SiteHit } from "./hit.js";
import { judge } from "./judge.js";
import { WaitingRoom } from "./waiting-room.js";

/** A summary holds this many demands. The others are answered by what is stored in their fields. */
const MOST_DEMANDS = { fine: 128, coarse: 24 };

function keyOfQuestion({ kind, flow, buffer }: Question): string {
  return `${kind} ${flow ? keyOf(flow) : ""} ${buffer?.place.shape}`;
}

export class Ledger {
  private readonly hits: Hit[] = [];
  private readonly waiting: WaitingRoom;

  constructor(private readonly rules: Rules) {
    this.waiting = new WaitingRoom(rules);
  }

  /**
   * Judges what a function raised, and gives the demands for its summary. `known` holds its demands from earlier
   * rounds, which callers already lead to.
   */
  settle(
    raised: readonly Raised[],
    known: Map<string, Demand>,
    isCoarse: boolean,
  ): { demands: Demand[]; isSimplified: boolean } {
    const open = new Set<Demand>();
    for (const question of raised) {
      const verdict = judge(question, this.rules, isCoarse);
      if (verdict === "fine") continue;
      const { kind, flow, buffer, to, via } = question;
      const trail = followedBy(flow ? flow.trail : buffer?.place.source, via);
      if (typeof verdict === "object") {
        this.hits.push(hitOf({ kind, fault: verdict, flow, wasStored: false, trail, to }));
        continue;
      }
      if (verdict === "stored") {
        this.waiting.add(question, to, trail);
        continue;
      }
      const demand = memo(known, keyOfQuestion(question), (): Demand => ({ kind, flow, buffer, leadsTo: new Map() }));
      if (!demand.leadsTo.has(to)) demand.leadsTo.set(to, trail);
      open.add(demand);
    }
    const stepsOf = ({ flow, buffer }: Demand): number =>
      flow?.place.taint ? 0 : ((flow ?? buffer)?.place.steps ?? 0);
    const demands = [...open].sort((a, b) => stepsOf(a) - stepsOf(b));
    const others = demands.splice(MOST_DEMANDS[isCoarse ? "coarse" : "fine"]);
    for (const demand of others) this.waiting.add(demand, demand, undefined);
    return { demands, isSimplified: others.length > 0 };
  }

  /** Once every function has been settled. A site comes by its shortest way first. */
  close(): SiteHit[] {
    const reached: SiteHit[] = [];
    const seen = new Map<string, Set<Site | Demand>>();
    const queue: Hit[] = [];
    const visit = (hit: Hit, to = hit.to, trail = hit.trail): void => {
      const visited = memo(seen, hit.sort, () => new Set<Site | Demand>());
      if (!visited.has(to)) queue.push({ ...hit, to, trail });
      visited.add(to);
    };
    for (const hit of this.hits) visit(hit);
    for (const hit of queue) {
      const { to } = hit;
      if ("leadsTo" in to) for (const [next, trail] of to.leadsTo) visit(hit, next, followedBy(hit.trail, trail));
      else if (hit.kind === "store") for (const woken of this.waiting.wake(to, hit)) visit(woken);
      else reached.push({ ...hit, to });
    }
    return reached;
  }
}
