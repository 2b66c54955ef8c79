// What a failure points at. Failures that share a clue have one cause.
import type { Member } from "./examine.js";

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
  /** The cases of one test that fail on one line. */
  | { readonly kind: "cases"; readonly site: string; readonly test: string };

/** What the other failures of the run show. */
export interface Evidence {
  readonly crashedIn: ReadonlySet<string | undefined>;
  /** For each function, how many failing statements took a value from it. */
  readonly sourceCounts: ReadonlyMap<string, number>;
}

const MISSING_NAME =
  /(?:has no attribute|No module named|cannot import name|Cannot find module|keyword argument|fixture) '([^']+)'|'?([\w.$]+)'? is not (?:defined|a function)|(\w+)\(\) (?:missing|takes)/;
/** These say the same whatever the bug. */
const COMMONPLACE = /^(?:Type|Key|Index|Attribute|ZeroDivision|Range|UnboundLocal)Error|NullPointer|OutOfBounds/;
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
  return { crashedIn: new Set(failures.map(({ inner }) => inner)), sourceCounts };
}

export function cluesOf(failure: Member, evidence: Evidence): Clue[] {
  const { test, pattern, site, frame, crashed, inner, assertion, missingValue } = failure;
  const clues: Clue[] = [];
  if (crashed) clues.push(inner ? { kind: "crash", file: frame?.file ?? "", function: inner } : { kind: "line", site });
  else if (site && (!assertion || test.outcome === "error")) clues.push({ kind: "line", site, pattern });
  if (inner && evidence.sourceCounts.has(inner)) clues.push({ kind: "value-from", function: inner });

  const name = assertion || missingValue ? undefined : MISSING_NAME.exec(pattern)?.slice(1).find(Boolean);
  if (name) clues.push({ kind: "missing-name", name });
  else if (hasTellingMessage(failure)) clues.push({ kind: "message", pattern });

  const source = name ? undefined : likeliestSource(failure, evidence);
  if (source) clues.push({ kind: "value-from", function: source });
  if (clues.length === 0)
    clues.push({ kind: "suite", suite: suiteOf(test.id), pattern: assertion && site ? "" : pattern });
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

function withoutCase(id: string): string {
  return id.replace(/\[.*/s, "");
}

function suiteOf(id: string): string {
  const plain = withoutCase(id);
  return plain.slice(0, Math.max(0, plain.lastIndexOf("::"), plain.lastIndexOf(" > ")));
}
