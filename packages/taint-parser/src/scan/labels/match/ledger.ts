// Collects the obligations that are broken, and follows each to the sites behind it.
import { memo } from "../../../memo.js";
import { MOST_ORIGINS } from "../../origins.js";
import type { Rules } from "../../rules/compile-rules.js";
import { followedBy } from "../../trail.js";
import type { Obligation, Question, Raised, Site } from "../domain/obligation.js";
import { keyOf } from "../domain/value.js";
import { type Hit, hitOf, type SiteHit } from "./hit.js";
import { judge } from "./judge.js";
import { WaitingRoom } from "./waiting-room.js";

/** A summary holds this many obligations. The others are answered by what is stored in their fields. */
const MOST_OBLIGATIONS = { fine: 128, coarse: 24 };

function keyOfQuestion({ kind, flow, buffer }: Question): string {
  return `${kind} ${flow ? keyOf(flow) : ""} ${buffer?.path.shape}`;
}

export class Ledger {
  private readonly hits: Hit[] = [];
  private readonly waiting: WaitingRoom;

  constructor(private readonly rules: Rules) {
    this.waiting = new WaitingRoom(rules);
  }

  /**
   * Judges what a function raised, and gives the obligations for its summary. `known` holds its obligations from earlier
   * rounds, which callers already lead to.
   */
  settle(
    raised: readonly Raised[],
    known: Map<string, Obligation>,
    isCoarse: boolean,
  ): { obligations: Obligation[]; isSimplified: boolean } {
    const open = new Set<Obligation>();
    for (const question of raised) {
      const verdict = judge(question, this.rules, isCoarse);
      if (verdict === "fine") continue;
      const { kind, flow, buffer, to, via } = question;
      const trail = followedBy(flow ? flow.trail : buffer?.path.source, via);
      if (typeof verdict === "object") {
        this.hits.push(hitOf({ kind, fault: verdict, flow, wasStored: false, trail, to }));
        continue;
      }
      if (verdict === "stored") {
        this.waiting.add(question, to, trail);
        continue;
      }
      const obligation = memo(
        known,
        keyOfQuestion(question),
        (): Obligation => ({ kind, flow, buffer, leadsTo: new Map() }),
      );
      if (!obligation.leadsTo.has(to)) obligation.leadsTo.set(to, trail);
      open.add(obligation);
    }
    const stepsOf = ({ flow, buffer }: Obligation): number =>
      flow?.path.taint ? 0 : ((flow ?? buffer)?.path.length ?? 0);
    const obligations = [...open].sort((a, b) => stepsOf(a) - stepsOf(b));
    const others = obligations.splice(MOST_OBLIGATIONS[isCoarse ? "coarse" : "fine"]);
    for (const obligation of others) this.waiting.add(obligation, obligation, undefined);
    return { obligations, isSimplified: others.length > 0 };
  }

  /**
   * Once every function has been settled. A site comes by its shortest way first, and then once for each other hit that
   * leads to it (its `root`), and each other caller by which that comes. With `main` calling `a(argv[1])`, and `a` calling
   * `run` itself and through `b`, the `system` in `run` is reached twice from one root.
   */
  close(): SiteHit[] {
    const reached: SiteHit[] = [];
    const seen = new Map<string, Map<Site | Obligation, Set<string>>>();
    const numbers = new Map<Hit | Site | Obligation, number>();
    const numberOf = (thing: Hit | Site | Obligation): number => memo(numbers, thing, () => numbers.size);
    const queue: { readonly hit: Hit; readonly root: number; readonly origin: string }[] = [];
    const visit = (hit: Hit, root: number, origin = `${root}`): void => {
      const bySite = memo(seen, hit.sort, () => new Map<Site | Obligation, Set<string>>());
      const origins = memo(bySite, hit.to, () => new Set<string>());
      if (origins.has(origin) || origins.size >= (hit.kind === "escape" ? 1 : MOST_ORIGINS)) return;
      origins.add(origin);
      queue.push({ hit, root, origin });
    };
    for (const hit of this.hits) visit(hit, numberOf(hit));
    for (const { hit, root, origin } of queue) {
      const { to } = hit;
      if ("leadsTo" in to)
        for (const [next, trail] of to.leadsTo)
          visit(
            { ...hit, to: next, trail: followedBy(hit.trail, trail) },
            root,
            "leadsTo" in next ? `${root} ${numberOf(to)}` : origin,
          );
      else if (hit.kind === "store") for (const woken of this.waiting.wake(to, hit)) visit(woken, root);
      else reached.push({ ...hit, to });
    }
    return reached;
  }
}
