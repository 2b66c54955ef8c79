// What a file in packages/NAME/fuzz exports, and how it reads its first inputs.
import { readFileSync } from "node:fs";

export interface Target {
  /** The inputs that the search starts from. */
  readonly seeds: readonly string[];
  /** Throws when the text shows a fault. */
  readonly check: (text: string) => unknown;
}

/** One key of each row of a JSON Lines file, whose path starts at the repository's root. */
export function columnOf(file: string, key: string): string[] {
  const rows = readFileSync(file, "utf8").trim().split("\n");
  return rows.map((row): unknown => JSON.parse(row)[key]).filter((value) => typeof value === "string");
}
