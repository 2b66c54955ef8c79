// Each failure gives a few clues, and failures that share a clue are one group.
import { compareText } from "@tooling/text";
import type { Basis, Change, Explanation, Verdict } from "../edit/change.js";
import { isFailing, type TestRun } from "../test-run.js";
import { cluesOf, evidenceOf, keyOf } from "./clues.js";
import { examine, type Member } from "./examine.js";
import { type Examples, examplesOf } from "./examples.js";
import { nameOf } from "./frames.js";
import { joinByKeys } from "./join.js";

export interface FailureGroup {
  /** Its most common exception and message, without the parts that vary. */
  readonly pattern: string;
  readonly count: number;
  readonly testIds: string[];
  /** Up to three ids, as unlike each other as possible. The first is typical. */
  readonly examples: string[];
  readonly affectedModules: string[];
  /** Where to look first: where the typical test crashed, or its failing line. */
  readonly place?: { readonly file: string; readonly line: number; readonly function?: string };
  /** The change of the edit that broke it. `file` starts at the repository's root. */
  readonly change?: {
    readonly file: string;
    readonly line: number;
    readonly evidence: "suspect" | "proved";
    /** The other changes that must be undone with it. */
    readonly together?: { readonly file: string; readonly line: number }[];
    /** For a suspect: what it rests on, and up to two changes that are as likely. */
    readonly basis?: Basis;
    readonly ties?: { readonly file: string; readonly line: number }[];
    /** For a proved one: what `git apply` takes, at the repository's root, to undo it with those of `together`. */
    readonly patch?: string;
    /** Its hash, where a commit since the base made it. */
    readonly commit?: string;
  };
  /** What reruns showed, where they prove no change. */
  readonly verdict?: Verdict;
  /** Set when the edit touched the file of one of its tests. */
  readonly testFile?: "new" | "changed";
  /** The command that runs just these tests, quoted for a POSIX shell. */
  readonly rerun?: string;
}

export interface Cause {
  readonly members: readonly Member[];
  readonly examples: Examples;
  /** Where there is an edit to hold it against. */
  readonly explanation?: Explanation;
}

/** One group per root cause, largest first. The order of the tests does not matter. */
export function groupFailures(run: TestRun): FailureGroup[] {
  return findCauses(run).map(groupOf);
}

export function groupOf({ members, examples, explanation }: Cause): FailureGroup {
  const [{ pattern, frame }] = examples;
  const name = nameOf(frame);
  return {
    pattern,
    count: members.length,
    testIds: members.map(({ test }) => test.id),
    examples: examples.map(({ test }) => test.id),
    affectedModules: [...new Set(members.flatMap(({ test }) => test.module ?? []))].sort(),
    ...(frame && { place: { file: frame.file, line: frame.line, ...(name && { function: name }) } }),
    ...(explanation && fieldsOf(explanation)),
  };
}

function fieldsOf({ blame, verdict, testFile, rerun }: Explanation): Partial<FailureGroup> {
  const placeOf = ({ file, line }: Change): { file: string; line: number } => ({ file, line });
  const { basis, ties = [], patch, commit } = blame ?? {};
  const together = blame?.changes.slice(1).map(placeOf) ?? [];
  return {
    ...(blame && {
      change: {
        ...placeOf(blame.changes[0]),
        evidence: blame.evidence,
        ...(together.length > 0 && { together }),
        ...(basis && { basis }),
        ...(ties.length > 0 && { ties: ties.map(placeOf) }),
        ...(patch && { patch }),
        ...(commit && { commit }),
      },
    }),
    ...(verdict && { verdict }),
    ...(testFile && { testFile }),
    ...(rerun && { rerun }),
  };
}

export function findCauses(run: TestRun): Cause[] {
  const failures = run.tests
    .filter(isFailing)
    .sort((a, b) => compareText(a.id, b.id))
    .map(examine);
  const evidence = evidenceOf(failures);
  return joinByKeys(failures, (failure) => cluesOf(failure, evidence).map(keyOf))
    .sort((a, b) => b.length - a.length)
    .map((members) => ({ members, examples: examplesOf(members) }));
}
