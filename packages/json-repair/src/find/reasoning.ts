import { CONTEXT_LENGTH } from "./sighting.js";
import { escapeRegExp, matchAt } from "./text.js";

interface ReasoningDelimiters {
  readonly opens?: string;
  /** Ends the reasoning also when its opening delimiter was in the prompt, so that all before it is reasoning. */
  readonly closes: readonly string[];
  /** Ends it too, but says nothing by itself. */
  readonly alsoCloses?: readonly string[];
}

const TAGS = ["think", "thinking", "reasoning", "thought", "thoughts", "scratchpad", "seed:think", "mm:think"];
const casings = (word: string): string[] => [word, word.charAt(0).toUpperCase() + word.slice(1), word.toUpperCase()];

export const REASONING_DELIMITERS: readonly ReasoningDelimiters[] = [
  ...TAGS.flatMap(casings).map((tag) => ({ opens: `<${tag}>`, closes: [`</${tag}>`] })),
  // Mistral
  { opens: "[THINK]", closes: ["[/THINK]"] },
  // gpt-oss, and the same with its special tokens removed
  {
    opens: "<|channel|>analysis",
    closes: ["<|channel|>final<|message|>", "<|channel|>final ", "<|channel|>final<|constrain|>", "assistantfinal"],
    alsoCloses: ["<|end|>"],
  },
  // Gemma
  { opens: "<|channel>thought", closes: ["<channel|>"] },
  // OpenThinker
  { opens: "<|begin_of_thought|>", closes: ["<|end_of_thought|>"] },
  // Command
  { opens: "<|START_THINKING|>", closes: ["<|END_THINKING|>"] },
  // Kimi
  { opens: "◁think▷", closes: ["◁/think▷"] },
  // Apertus
  { opens: "<|inner_prefix|>", closes: ["<|inner_suffix|>"] },
  // Ollama's command line
  { closes: ["...done thinking."] },
];

/** Every delimiter holds one of these, which are much faster to look for. */
const CLUES = ["<", "THINK]", "think▷", "assistantfinal", "done thinking"];

const anyOf = (delimiters: readonly string[]): string => delimiters.map(escapeRegExp).join("|");

/** The source of a pattern for any delimiter. */
export const REASONING_DELIMITER: string = anyOf(
  REASONING_DELIMITERS.flatMap(({ opens = [], closes }) => [opens, closes].flat()),
);

const ENDS = new Map(
  REASONING_DELIMITERS.map(({ opens, closes, alsoCloses = [] }) => [
    opens,
    new RegExp(anyOf([...closes, ...alsoCloses]), "g"),
  ]),
);

export function mayHoldDelimiter(text: string): boolean {
  return CLUES.some((clue) => text.includes(clue));
}

/** The pattern that ends the reasoning which this delimiter opens. Undefined for a closing delimiter. */
export function endOfReasoning(delimiter: string): RegExp | undefined {
  return ENDS.get(delimiter);
}

/** In backticks, or within a sentence about it: "Use <think> tags". */
export function isMention(text: string, at: number, end: number): boolean {
  const before = text.slice(Math.max(0, at - 2), at);
  const after = text.slice(end, end + CONTEXT_LENGTH);
  return (
    (before.endsWith("`") && after.startsWith("`")) ||
    (/[\p{L} ][ "'(]$/u.test(before) && /^["')]? (?:tag|block|token|mark|section)/.test(after))
  );
}

/** Between words. After an answer, such a delimiter that pairs with no other is taken for a mention too. */
export function isInSentence(text: string, at: number, end: number): boolean {
  return (
    /\p{L}[ ]["'(]?$/u.test(text.slice(Math.max(0, at - 3), at)) &&
    /^(?:["').,;!?]| \p{Ll}|\s*$)/u.test(text.slice(end, end + 2))
  );
}

/** gpt-oss with its special tokens removed starts with the name of its channel, and only `assistantfinal` ends that. */
export function startsUnmarkedReasoning(reply: string, at: number): boolean {
  return matchAt(/analysis[A-Z][a-z ]/y, reply, at) !== null && !/assistant(?:final|commentary)/.test(reply);
}
