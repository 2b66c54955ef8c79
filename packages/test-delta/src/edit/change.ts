/** The smallest part of an edit: a run of changed lines, or something that happened to a whole file. */
export interface Change {
  /** `replaced` is a file whose lines are not told: a binary one, a lock file, a link, or one with a new mode. */
  readonly kind: "lines" | "new" | "deleted" | "renamed" | "replaced";
  /** From the repository's root. */
  readonly file: string;
  readonly oldFile: string;
  /** The first changed line in the new file or, where lines were only removed, the one after them. */
  readonly line: number;
  readonly oldLine: number;
  readonly removed: readonly string[];
  readonly added: readonly string[];
}

/** The change that a cause is put down to. Where it has several, they are undone together, and the likeliest is first. */
export interface Blame {
  readonly evidence: "suspect" | "proved";
  readonly changes: readonly [Change, ...Change[]];
  /** For a suspect: what it rests on, and the changes that are as likely. */
  readonly basis?: Basis;
  readonly ties?: readonly Change[];
  /** For a proved one: the patch that undoes it, and the commit that made it. */
  readonly patch?: string;
  readonly commit?: string;
}

/** The lines that the tests ran, or only the names in their frames, messages and code. */
export type Basis = "coverage" | "names";

/** What reruns showed of failures that no change explains. */
export type Verdict = "failing-before" | "flaky";

/** What a cause has to do with the edit. */
export interface Explanation {
  readonly blame?: Blame;
  readonly verdict?: Verdict;
  /** Set when the edit touched the file of its typical test. */
  readonly testFile?: "new" | "changed";
  /** The source line at which the typical test failed. */
  readonly code?: string;
  /** The command that runs just its tests. */
  readonly rerun?: string;
}
