// Looks for values that break an obligation, and says how sure they are.
import type { Confidence } from "../../findings.js";
import { and, equal, isFalse } from "../domain/conditions.js";
import { number } from "../domain/sums.js";
import { greater, type SymbolTerm, symbolsIn, TAINTED, type Term, UNTRUSTED } from "../domain/term.js";
import type { Extent } from "../execute/summary.js";
import type { Model } from "../solver/solve.js";
import type { Ask } from "./effort.js";
import { type Certainty, certaintyOf, evidenceOf } from "./evidence.js";
import type { Slicer } from "./slice.js";

/** An obligation in the terms of an entry. */
export interface Question {
  readonly is: "read" | "write" | "allocation";
  readonly address: Term;
  readonly length: Term;
  readonly carries: Term | undefined;
  readonly ask: Ask;
  readonly slicer: Slicer;
  readonly onUndecided: () => void;
  readonly extents: () => readonly Extent[];
  readonly conditions: () => { readonly conditions: readonly Term[]; readonly isWhole: boolean };
}

export interface Found {
  readonly model: Model;
  readonly confidence: Confidence;
  readonly symbols: readonly SymbolTerm[];
  /** A trusted number that is not known takes part in a check of it. */
  readonly isChecked: boolean;
}

/** `run`: a run of the program can give the values. `checks`: they pass the checks. `some-checks`: not all were asked. */
type Standing = "run" | "checks" | "some-checks";

interface Values {
  readonly model: Model;
  readonly standing: Standing;
}

/** Of a question that can give only a low confidence. */
const LESSER_WEIGHT = 0.25;

const mayBeChosen = (symbol: SymbolTerm): boolean => certaintyOf(symbol) === "chosen" || symbol.role.is === "carried";
const isSure = (certainties: readonly Certainty[]): boolean =>
  !certainties.includes("open") && !certainties.includes("guessed");

/** It asks with more and more of the path's conditions. Most accesses are cleared by the first few. */
function valuesFor(breach: Term, question: Question, mayBeSure: boolean): Values | undefined {
  const { conditions, isWhole } = question.conditions();
  if (conditions.some(isFalse)) return undefined;
  const { checks, linked, others, areChecksWhole, areLinkedWhole } = question.slicer.sliceFor([breach], conditions);
  const { ask } = question;
  const weight = mayBeSure && areChecksWhole ? 1 : LESSER_WEIGHT;
  const checked = ask([breach, ...checks], false, weight);
  if (checked.is === "undecided") question.onUndecided();
  if (checked.is !== "possible") return undefined;
  const goals = [breach, ...checks, ...linked];
  const loose = linked.length > 0 ? ask(goals, false, weight) : checked;
  if (loose.is === "impossible") return undefined;
  const { model } = loose.is === "possible" ? loose : checked;
  const unsure = { model, standing: areChecksWhole ? "checks" : "some-checks" } as const;
  const exact = loose.is === "possible" && mayBeSure && areLinkedWhole && isWhole ? ask(goals, true) : undefined;
  if (exact?.is !== "possible") return unsure;
  // The other conditions share no symbol with it, but the code may be dead, or a loop may tie them to it.
  const whole = others.length > 0 ? ask([...goals, ...others], true) : exact;
  if (whole.is !== "impossible") return { model: whole.is === "possible" ? whole.model : exact.model, standing: "run" };
  return ask([...goals, ...others], false).is === "impossible" ? undefined : unsure;
}

/** `access` are the terms that `breach` is about. With `isGuess`, nothing better than a low confidence is wanted. */
export function search(breach: Term, access: readonly Term[], question: Question, isGuess = false): Found | undefined {
  if (isFalse(breach)) return undefined;
  const all = symbolsIn(access);
  const mayBeSure = !isGuess && (all.length === 0 || all.some(mayBeChosen));
  const first = valuesFor(breach, question, mayBeSure);
  const found = first && judged(first, access, question);
  if (!first || (found && found.confidence !== "low")) return found;
  // These values may have taken a way that a trusted number goes, where another one leads to untrusted data.
  const { inAccess, inChecks } = evidenceOf(first.model, access);
  const open = [...all, ...inChecks].filter((each) => certaintyOf(each) === "open" && !each.points);
  if (open.length === 0 || inAccess.some(({ labels }) => labels & UNTRUSTED)) return found;
  const atRest = open.reduce((goal, each) => and(goal, equal(each, number(greater(0n, each.low)))), breach);
  const second = valuesFor(atRest, question, mayBeSure);
  return (second && judged(second, access, question)) ?? found;
}

function judged({ model, standing }: Values, access: readonly Term[], question: Question): Found | undefined {
  const { inAccess, inChecks, isVetted } = evidenceOf(model, access);
  const [own, ofChecks] = [inAccess.map(certaintyOf), inChecks.map(certaintyOf)];
  const symbols = [...inAccess, ...inChecks].filter(({ labels }) => labels & TAINTED);
  const isCarried = question.carries !== undefined && (question.carries.labels & UNTRUSTED) !== 0;
  const isChosen = access.some((term) => term.kind === "choice" && term.labels & TAINTED);
  if (symbols.length === 0 && !isCarried && !isChosen) return undefined;
  if (!isCarried && own.includes("open") && !inAccess.some(({ labels }) => labels & TAINTED)) return undefined;
  const isWitness = standing === "run" && !isVetted && isSure(ofChecks);
  // What a loop carries is as sure as the values that it starts from.
  const isLost =
    inAccess.some(({ role }) => role.is === "carried") && !isWitness && ![...own, ...ofChecks].includes("chosen");
  const confidence = !isSure(own) || isLost || standing === "some-checks" ? "low" : isWitness ? "high" : "medium";
  return { model, confidence, symbols, isChecked: !isSure(ofChecks) };
}
