import { REASONING_MARK } from "./reasoning.js";
import type { Fence } from "./sighting.js";
import { escapeRegExp, matchAt } from "./text.js";

interface Patterns {
  /** The source of a pattern whose first group is a mark of reasoning, and whose second is the marker. */
  readonly signposts: string;
  /** Signposts, opening brackets and fences. */
  readonly landmarks: RegExp;
  /** Signposts, escapes, quotes and line breaks. */
  readonly insideValue: RegExp;
}

const NEVER = "(?!)";
let last: { readonly marker: string | undefined; readonly patterns: Patterns } | undefined;

/** The source of a pattern for the marker as a whole word, with its `=` or `:`. */
function markerPattern(marker: string): string {
  if (!marker.trim()) throw new RangeError("marker must not be empty.");
  return `(?<![\\w-])_{0,2}${escapeRegExp(marker)}[*_\`]{0,3}[ \\t]{0,20}[=:：＝]`;
}

/** Those of the last marker are kept, as a program has few. */
export function patternsFor(marker: string | undefined): Patterns {
  if (last && last.marker === marker) return last.patterns;
  const signposts = `(${REASONING_MARK})|(${marker === undefined ? NEVER : markerPattern(marker)})`;
  const landmarks = new RegExp(`${signposts}|[[{｛［]|\`\`\`|~~~`, "g");
  last = { marker, patterns: { signposts, landmarks, insideValue: new RegExp(`${signposts}|\\\\.|["\\n]`, "g") } };
  return last.patterns;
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
