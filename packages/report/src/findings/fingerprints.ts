import type { Finding } from "@kit/core";
import { ruleOf, sourceLine } from "./describe-finding.js";

/**
 * For each finding, a hash of all but its line's number and its wording, so that it survives moved lines. Findings
 * that share one are numbered by line. `uriOf` gives the name under which a file counts.
 */
export function fingerprintFindings(findings: readonly Finding[], uriOf = (file: string): string => file): string[] {
  const fingerprints = findings.map((finding) => {
    const code = sourceLine(finding)?.replace(/\s+/g, "") ?? "";
    return hash([uriOf(finding.file), finding.function, ruleOf(finding), finding.sink_function, code]);
  });
  const seen = new Map<string, number>();
  const byLine = findings
    .map((_, i) => i)
    .sort((a, b) => (findings[a] as Finding).line - (findings[b] as Finding).line);
  for (const i of byLine) {
    const base = fingerprints[i] as string;
    const count = (seen.get(base) ?? 0) + 1;
    seen.set(base, count);
    fingerprints[i] = `${base}:${count}`;
  }
  return fingerprints;
}

/** Two 32-bit multiplicative hashes. The main entry has no synchronous digest to call. */
function hash(parts: readonly string[]): string {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (const part of parts) {
    for (let i = -1; i < part.length; i++) {
      const code = i < 0 ? 0x10000 : part.charCodeAt(i);
      low = Math.imul(low ^ code, 0x01000193);
      high = Math.imul(high ^ code ^ (high >>> 15), 0x85ebca6b);
    }
  }
  return (high >>> 0).toString(16).padStart(8, "0") + (low >>> 0).toString(16).padStart(8, "0");
}
