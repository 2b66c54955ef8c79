export type Outcome = "passed" | "failed" | "error" | "skipped";

export interface Frame {
  readonly file: string;
  readonly line: number;
  readonly function?: string;
  /** The statement that was running. */
  readonly code?: string;
  /** The function's source up to that statement, where the runner prints it. */
  readonly before?: string;
  /** In the standard library, where the path alone does not show it. */
  readonly library?: boolean;
}

export interface Failure {
  /** The exception's class; empty when it is not known. */
  readonly type: string;
  readonly message: string;
  /** The outermost first. */
  readonly frames: readonly Frame[];
  /** All that the runner printed. */
  readonly trace: string;
  /** The compared values as text, where the report gives them apart. */
  readonly expected?: string;
  readonly actual?: string;
}

export interface TestCase {
  readonly id: string;
  readonly outcome: Outcome;
  /** Its file or, where the report has none, its class. */
  readonly module?: string;
  /** Of a failing test: the titles of its suites, and then its own. */
  readonly titles?: readonly string[];
  /** It stands for a file or suite that failed outside its tests, whose ids start with its own. */
  readonly outside?: boolean;
  /** The id of the test whose failure is the only reason for this one's, as with a Go test and its subtest. */
  readonly follows?: string;
  /** Another id that a history may know it by. */
  readonly formerId?: string;
  /** It passed on a retry. */
  readonly flaky?: boolean;
  readonly failure?: Failure;
  /** What a failing test printed. */
  readonly output?: string;
  /** Stands for `failure` in a run that comes from the history. */
  readonly signature?: string;
}

export interface TestRun {
  readonly tests: readonly TestCase[];
  /** Why the report may not tell the whole outcome. A run with any is never described as green. */
  readonly gaps?: readonly string[];
  /** Its runner repeats a name only to retry a test, so a history's `id #2` is the same test. */
  readonly retriesShareIds?: boolean;
}

export function isFailing(test: Pick<TestCase, "outcome"> | undefined): boolean {
  return test?.outcome === "failed" || test?.outcome === "error";
}

export function isOutsideTests({ id, module, outcome, outside }: TestCase): boolean {
  return outside ?? (outcome === "error" && id === module);
}

/** Deeper suites than this are taken as part of the title. */
const MOST_OWNERS = 20;

/** The ids of the file and the suites that a test is in: `a.js` and `a.js > cart`, for `a.js > cart > adds`. */
export function ownersOf(id: string): string[] {
  return [...id.matchAll(/::| > /g)].slice(0, MOST_OWNERS).map(({ index }) => id.slice(0, index));
}

/** The file, class or package that an id starts with, and the titles after it. */
export function splitId(id: string): { module: string; titles: string[] } {
  const [, module = id, rest] = /^(.*?)(?:::| > )(.*)$/s.exec(id) ?? [];
  return { module, titles: rest?.split(" > ") ?? [] };
}
