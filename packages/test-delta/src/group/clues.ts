// What a failure points at. Failures that share a clue have one cause.
import type { Member } from "./examine.js";
import { subjectOf, withoutCase } from "./subject.js";

export type Clue =
  /** A crash in the project's code. A name as common as `run` is one function only within its file. */
  | { readonly kind: "crash"; readonly file: string; readonly function: string }
  | { readonly kind: "line"; readonly site: string; readonly pattern?: string }
  /** The function that gave a wrong or missing value. */
  | { readonly kind: "value-from"; readonly function: string }
  /** The attribute, module or function that a message says is not there. */
  | { readonly kind: "missing-name"; readonly name: string }
  | { readonly kind: "message"; readonly pattern: string }
  /** Without source to read, the tests of one suite are taken to be about one function. */
  | { readonly kind: "suite"; readonly suite: string; readonly pattern: string }
  /** The same odd value came out, such as `NaN`. */
  | { readonly kind: "symptom"; readonly value: string; readonly module?: string }
  /** The same property was read from `undefined` or `null`. */
  | { readonly kind: "missing-object"; readonly said: string }
  /** A test and those that fail only because it does. */
  | { readonly kind: "follows"; readonly id: string }
  /** The cases of one test that fail on one line. */
  | { readonly kind: "cases"; readonly site: string; readonly test: string };

/** What the other failures of the run show. */
export interface Evidence {
  readonly crashedIn: ReadonlySet<string | undefined>;
  /** For each function, how many failing statements took a value from it. */
  readonly sourceCounts: ReadonlyMap<string, number>;
  /** The tests that others follow. */
  readonly followed: ReadonlySet<string | undefined>;
}

const MISSING_NAME =
  /(?:has no attribute|No module named|cannot import name|Cannot find module|keyword argument|fixture) '([^']+)'|'?([\w.$]+)'? is not (?:defined|a function)|(\w+)\(\) (?:missing|takes)/;
const MISSING_OBJECT = /Cannot (?:read|set) properties of (?:undefined|null) \(\w+ '[^']+'\)/;
/** These say the same whatever the bug. */
const COMMONPLACE = /^(?:Type|Key|Index|Attribute|ZeroDivision|Range|UnboundLocal)Error|NullPointer|OutOfBounds/;
/** How JavaScript says that a value is not what its user took it for. */
const TRIPPED = /^TypeError: .*(?:is not (?:a function|iterable)|Cannot (?:read|destructure))/;
const WORDS_OF_A_TELLING_MESSAGE = 4;
/** How a value's source is chosen: each reason outweighs all below it. */
const WEIGHT = { crashesElsewhere: 2000, inTitle: 1000, mostUses: 999 } as const;

export function keyOf(clue: Clue): string {
  return Object.values(clue).join("\0");
}

export function evidenceOf(failures: readonly Member[]): Evidence {
  const sourceCounts = new Map<string, number>();
  for (const { sources } of failures)
    for (const name of sources) sourceCounts.set(name, (sourceCounts.get(name) ?? 0) + 1);
  return {
    crashedIn: new Set(failures.map(({ inner }) => inner)),
    sourceCounts,
    followed: new Set(failures.map(({ test }) => test.follows)),
  };
}

export function cluesOf(failure: Member, evidence: Evidence): Clue[] {
  const { id, follows } = failure.test;
  const followed: Clue[] = evidence.followed.has(id) ? [{ kind: "follows", id }] : [];
  return [...followed, ...(follows ? [{ kind: "follows", id: follows } as const] : ownCluesOf(failure, evidence))];
}

function ownCluesOf(failure: Member, evidence: Evidence): Clue[] {
  const { test, pattern, site, frame, crashed, inner, assertion, missingValue, symptoms } = failure;
  const clues: Clue[] = [];
  if (crashed) clues.push(inner ? { kind: "crash", file: frame?.file ?? "", function: inner } : { kind: "line", site });
  else if (site && (!assertion || test.outcome === "error")) clues.push({ kind: "line", site, pattern });
  if (inner && evidence.sourceCounts.has(inner)) clues.push({ kind: "value-from", function: inner });

  const name = assertion || missingValue ? undefined : MISSING_NAME.exec(pattern)?.slice(1).find(Boolean);
  if (name) clues.push({ kind: "missing-name", name });
  else if (hasTellingMessage(failure)) clues.push({ kind: "message", pattern });

  const source = name ? undefined : likeliestSource(failure, evidence);
  if (source) clues.push({ kind: "value-from", function: source });
  // The test's own line met a wrong value, whether it asserted on it or tripped over it.
  const isWrongValue = site !== "" && !crashed && (assertion || TRIPPED.test(pattern));
  if (clues.length === 0 || (isWrongValue && !source && test.outcome === "failed"))
    clues.push({ kind: "suite", suite: subjectOf(failure), pattern: isWrongValue ? "" : pattern });
  for (const { value, isCommon } of symptoms)
    clues.push({ kind: "symptom", value, module: isCommon ? test.module : "" });
  // A value of the wrong type crashes each function that it reaches.
  if (crashed && !missingValue && pattern.startsWith("TypeError"))
    clues.push({ kind: "symptom", value: pattern, module: test.module });
  const said = MISSING_OBJECT.exec(test.failure?.message ?? "")?.[0];
  if (said) clues.push({ kind: "missing-object", said });
  if (!crashed && site) clues.push({ kind: "cases", site, test: withoutCase(test.id).split("::").at(-1) ?? "" });
  return clues;
}

function hasTellingMessage({ pattern, assertion, crashed, missingValue }: Member): boolean {
  if (assertion) return false;
  if (COMMONPLACE.test(pattern)) return missingValue && !crashed;
  return !crashed || pattern.split(" ").length >= WORDS_OF_A_TELLING_MESSAGE;
}

function likeliestSource({ test, sources }: Member, { crashedIn, sourceCounts }: Evidence): string | undefined {
  if (sources.length < 2) return sources[0];
  const title = test.id.slice(test.id.search(/::| > /) + 1).toLowerCase();
  const score = (name: string): number =>
    (crashedIn.has(name) ? WEIGHT.crashesElsewhere : 0) +
    (title.includes(name.toLowerCase()) ? WEIGHT.inTitle : 0) +
    Math.min(WEIGHT.mostUses, sourceCounts.get(name) ?? 0);
  return sources.reduce((best, name) => (score(name) > score(best) ? name : best));
}
