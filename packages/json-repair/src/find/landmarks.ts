import { REASONING_DELIMITER } from "./reasoning.js";
import type { Fence } from "./sighting.js";
import { escapeRegExp, matchAt } from "./text.js";

interface Patterns {
  /** The source of a pattern whose first group is a delimiter of reasoning, and whose second is the marker. */
  readonly signposts: string;
  /** Signposts, opening brackets and fences. */
  readonly landmarks: RegExp;
  /** Signposts, escapes, quotes and line breaks. */
  readonly insideValue: RegExp;
}

const NEVER = "(?!)";
/** A program has few markers, but may look for each in turn in every reply. */
const MAX_KEPT_MARKERS = 16;
const kept = new Map<string | undefined, Patterns>();

/** The source of a pattern for the marker as a whole word, with its `=` or `:`. */
function markerPattern(marker: string): string {
  if (!marker.trim()) throw new RangeError("marker must not be empty.");
  return `(?<![\\w-])_{0,2}${escapeRegExp(marker)}[*_\`]{0,3}[ \\t]{0,20}[=:：＝]`;
}

export function patternsFor(marker: string | undefined): Patterns {
  const known = kept.get(marker);
  if (known) return known;
  const signposts = `(${REASONING_DELIMITER})|(${marker === undefined ? NEVER : markerPattern(marker)})`;
  const landmarks = new RegExp(`${signposts}|[[{｛［]|\`\`\`|~~~`, "g");
  const patterns = { signposts, landmarks, insideValue: new RegExp(`${signposts}|\\\\.|["\\n]`, "g") };
  if (kept.size === MAX_KEPT_MARKERS) kept.clear();
  kept.set(marker, patterns);
  return patterns;
}

const FENCE_LINE = /(?:`+|~+)[ \t]*([\w+#-]*)/y;

/** The block that is open after the backticks or tildes at `at`, and where its text, or the text after it, starts. */
export function passFence(
  text: string,
  at: number,
  open: Fence | undefined,
): { fence: Fence | undefined; next: number } {
  const [line = "", word = ""] = matchAt(FENCE_LINE, text, at) ?? [];
  const closes = open && !(word && text[at - 1] === "\n");
  const next = at + line.length;
  return closes
    ? { fence: undefined, next: next - word.length }
    : { fence: { language: word.toLowerCase(), bodyStart: next }, next };
}
