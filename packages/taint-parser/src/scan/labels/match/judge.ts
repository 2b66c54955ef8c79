// Whether the data breaks what is required of it.
import type { Rules } from "../../rules/compile-rules.js";
import { holdsLink, isOpen, isShared } from "../domain/access-path.js";
import type { Question } from "../domain/obligation.js";
import { FIXED, type Flow, isConfidential, mayBeUntrusted, SEARCHED } from "../domain/value.js";

export interface Fault {
  readonly is: "untrusted" | "secret" | "literal" | "shared";
}

/** `caller`: it depends on the caller. `stored`: it depends on what the program stores in a global or a field. */
export type Verdict = Fault | "fine" | "caller" | "stored";

export function judge(question: Question, rules: Rules, isCoarse = false): Verdict {
  const { kind, flow, buffer } = question;
  // In a coarse function, stored data is judged without asking the callers.
  const staysHere = isCoarse && flow?.place.kind === "stored" && kind !== "output";
  const isCallers = buffer?.place.kind === "input" && !staysHere;
  if (!flow) return buffer && isShared(buffer.place) ? { is: "shared" } : isCallers ? "caller" : "fine";
  // A pointer to a struct is no data.
  if (!flow.place.taint && holdsLink(flow.place)) return "fine";
  const fault = faultOf(kind, flow, rules);
  const isSeen = !buffer || buffer.place.entry?.visible || (isCallers && buffer.place.pointers > 0);
  if (!fault || (kind === "output" && !isSeen)) return "fine";
  if (staysHere) return "stored";
  if (isCallers || flow.place.kind === "input") return "caller";
  return flow.place.kind === "stored" ? "stored" : fault;
}

/** What is wrong if all that is still open turns out badly. */
function faultOf(kind: Question["kind"], flow: Flow, rules: Rules): Fault | undefined {
  const { place, isNumeric, vetting } = flow;
  const maybeSecret = isConfidential(flow) || (isOpen(place) && !flow.hidesSecret);
  if (kind === "output") return maybeSecret ? { is: place.taint === "literal" ? "literal" : "secret" } : undefined;
  const isSecret = maybeSecret && rules.reports.output !== undefined;
  const isText = mayBeUntrusted(flow) && !isNumeric;
  if (kind === "store") return (isText && vetting < FIXED) || isSecret ? { is: "untrusted" } : undefined;
  if (kind === "escape")
    return mayBeUntrusted(flow) || (isSecret && place.taint === "secret") ? { is: "untrusted" } : undefined;
  // A search for what a shell or a path minds says nothing of `%`.
  return isText && vetting < (kind === "format" ? FIXED : SEARCHED) ? { is: "untrusted" } : undefined;
}
