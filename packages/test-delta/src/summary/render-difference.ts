import { type Difference, sharedStart } from "../trace/difference.js";
import { span } from "./quote-output.js";

const LINES_SHOWN = 3;
const LONGEST_LINE = 100;
/** Of two long lines, this much is shown before the first character in which they differ. */
const LEAD_IN = 30;

/** One fact for each side that has lines of its own. */
export function renderDifference({ labels, expected, got }: Difference): string[] {
  // Where only space differs, it must be seen.
  const keepsSpace = expected[0]?.trim() === got[0]?.trim();
  const [left, right] = [expected, got].map((lines) =>
    lines.slice(0, LINES_SHOWN).map((line) => (keepsSpace ? JSON.stringify(line) : line.trim())),
  ) as [string[], string[]];
  function renderSide(label: string, lines: readonly string[], others: readonly string[], count: number): string[] {
    const shown = lines.map((line, i) => span(fromNearDifference(line, others[i] ?? ""), LONGEST_LINE)).join(", ");
    if (count === 0) return [];
    const more = count > LINES_SHOWN ? ` and ${count - LINES_SHOWN} more lines` : "";
    return [`${others.length === 0 ? "only " : ""}${label}: ${shown}${more}`];
  }
  return [...renderSide(labels[0], left, right, expected.length), ...renderSide(labels[1], right, left, got.length)];
}

export function fromNearDifference(line: string, other: string): string {
  const same = sharedStart(line, other);
  return same > LONGEST_LINE - LEAD_IN ? `…${line.slice(same - LEAD_IN).toWellFormed()}` : line;
}
