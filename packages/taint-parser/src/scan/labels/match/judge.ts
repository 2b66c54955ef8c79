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
  const staysHere = isCoarse && flow?.path.kind === "stored" && kind !== "output";
  const isCallers = buffer?.path.kind === "input" && !staysHere;
  if (!flow) return buffer && isShared(buffer.path) ? { is: "shared" } : isCallers ? "caller" : "fine";
  // A pointer to a struct is no data.
  if (!flow.path.taint && holdsLink(flow.path)) return "fine";
  const fault = faultOf(kind, flow, rules);
  const isSeen = !buffer || buffer.path.entry?.visible || (isCallers && buffer.path.pointers > 0);
  if (!fault || (kind === "output" && !isSeen)) return "fine";
  if (staysHere) return "stored";
  if (isCallers || flow.path.kind === "input") return "caller";
  return flow.path.kind === "stored" ? "stored" : fault;
}

/** What is wrong if all that is still open turns out badly. */
function faultOf(kind: Question["kind"], flow: Flow, rules: Rules): Fault | undefined {
  const { path, isNumeric, vetting } = flow;
  const maybeSecret = isConfidential(flow) || (isOpen(path) && !flow.hidesSecret);
  if (kind === "output") return maybeSecret ? { is: path.taint === "literal" ? "literal" : "secret" } : undefined;
  const isSecret = maybeSecret && rules.reports.output !== undefined;
  const isText = mayBeUntrusted(flow) && !isNumeric;
  if (kind === "store") return (isText && vetting < FIXED) || isSecret ? { is: "untrusted" } : undefined;
  if (kind === "escape")
    return mayBeUntrusted(flow) || (isSecret && path.taint === "secret") ? { is: "untrusted" } : undefined;
  // A search for what a shell or a path minds says nothing of `%`.
  return isText && vetting < (kind === "format" ? FIXED : SEARCHED) ? { is: "untrusted" } : undefined;
}
