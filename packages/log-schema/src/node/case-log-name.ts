import { createHash } from "node:crypto";

const LONGEST_PART = 40;

export function hashOf(value: unknown, length: number): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, length);
}

/** The hash keeps apart the names that differ only in what a file name cannot hold. */
export function caseLogName(caseName: string, algo: string, run: number): string {
  const part = (name: string): string =>
    name
      .toLowerCase()
      .replace(/[^a-z\d]+/g, "-")
      .replace(/^-/, "")
      .slice(0, LONGEST_PART);
  return `${part(caseName)}_${part(algo)}_${hashOf([caseName, algo], 12)}_run${run}.json`;
}
