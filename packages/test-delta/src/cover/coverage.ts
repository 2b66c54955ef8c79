/** The lines whose running shows that a change took part in a test. */
export interface Witnesses {
  /** Its own lines of code. */
  readonly own: readonly number[];
  /** Lines that stand for it: the neighbours of what was deleted, and the uses of a constant or a deleted name. */
  readonly near: readonly number[];
}

/** What one test ran and opened. Files start at the repository's root. */
export interface Footprint {
  readonly lines: Map<string, Set<number>>;
  readonly opened: Set<string>;
}

export interface Coverage {
  /** By change. */
  readonly witnesses: readonly Witnesses[];
  readonly failing: ReadonlyMap<string, Footprint>;
  readonly passing: readonly Footprint[];
  /** What ran outside all tests: imports, and hooks for a whole suite. */
  readonly loading: Footprint;
}
