// An obligation is something that must not be true of a piece of data, such as "it is untrusted, and is this command".
// Where that depends on the caller, the obligation goes into the function's summary, and is raised again at each call.
import type { Step, Trail } from "../../trail.js";
import type { Flow, Target } from "./value.js";

export type ObligationKind =
  /** The text is a command, a query, or a path; it is a format. */
  | "text"
  | "format"
  /** The data is written to the buffer or, with none, to the other side. */
  | "output"
  /** These three are about the buffer alone, which must not be shared memory. */
  | "compared"
  | "changed"
  | "reread"
  /** The data goes into a global or a field, where any function may find it later. */
  | "store"
  /** The data goes to code that is not followed. */
  | "escape";

/** Where an obligation arises. */
export interface Site {
  readonly step: Step;
  /** For a sink, its own rule. For a store, the name of the global or the field. */
  readonly label?: string;
  /** The sink takes the name of a file. */
  readonly isPath?: boolean;
}

export interface Question {
  readonly kind: ObligationKind;
  readonly flow?: Flow;
  readonly buffer?: Target;
}

/** Obligations that ask the same are one, whatever they lead to. That keeps summaries small. */
export interface Obligation extends Question {
  /** The sites and the callees' obligations behind it, each with the way there. */
  readonly leadsTo: Map<Site | Obligation, Trail>;
}

export interface Raised extends Question {
  readonly to: Site | Obligation;
  /** The way after that of `flow`. */
  readonly via?: Trail;
}
