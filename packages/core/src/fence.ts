const SHORTEST_BLOCK_FENCE = 3;

/** Backticks that `text` cannot close: more than any run in it, and at least `least`, which is 1 for a code span. */
export function fenceFor(text: string, least: number = SHORTEST_BLOCK_FENCE): string {
  const runs = text.includes("`") ? (text.match(/`+/g) ?? []) : [];
  return "`".repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), least));
}
