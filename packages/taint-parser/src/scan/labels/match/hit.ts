import type { Trail } from "../../trail.js";
import { isText } from "../domain/access-path.js";
import type { Obligation, ObligationKind, Site } from "../domain/obligation.js";
import type { Flow } from "../domain/value.js";
import type { Fault } from "./judge.js";

/** An obligation that bad data has broken, on its way to the sites behind it. */
export interface Hit {
  readonly kind: ObligationKind;
  readonly fault: Fault;
  readonly flow: Flow | undefined;
  /** The data came by a global or a field, in another entry into the program or by a way that is not known. */
  readonly wasStored: false | "global" | "field";
  readonly trail: Trail;
  readonly to: Site | Obligation;
  /** Hits of one sort tell the same, so only the first that comes to a site counts. */
  readonly sort: string;
}

export type SiteHit = Hit & { readonly to: Site };

export function hitOf(hit: Omit<Hit, "sort">): Hit {
  const { kind, fault, flow, wasStored } = hit;
  const what =
    kind === "store" && flow
      ? sortOfData(flow)
      : `${fault.is} ${flow?.isGuess} ${flow?.path.source?.doubt} ${wasStored}`;
  return { ...hit, sort: `${kind} ${what}` };
}

/** All that matters of a flow once it is in a cell. */
export function sortOfData(flow: Flow): string {
  const { path, vetting, isNumeric, isGuess } = flow;
  const hidesSecret = flow.hidesSecret && path.taint !== "untrusted";
  return `${path.taint} ${path.source?.doubt} ${isText(path)} ${vetting} ${isNumeric} ${hidesSecret} ${isGuess}`;
}
