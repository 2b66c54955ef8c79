// How likely a value is to be the answer, by where it stands.
import type { JsonPlace } from "./candidate.js";
import { findProseRule, isPlainlyJson } from "./not-json.js";
import { isJsonLanguage, type Sighting } from "./sighting.js";

/** The higher, the likelier. */
export const RANKS = {
  notJson: 0,
  doubtful: 1,
  inCode: 2,
  repairedInProse: 3,
  inProse: 4,
  fenced: 5,
  fencedAsJson: 6,
  firstLine: 7,
} as const;

interface RankRule {
  readonly name: string;
  /** A reply whose first bracket this rule ranks. The tests run it. */
  readonly example: string;
  readonly rank: number;
  readonly matches: (seen: Sighting, isPlain: boolean) => boolean;
}

const SCRIPT = /^(?:|js|javascript|ts|typescript|python|py|text|txt|plaintext)$/;

const inScript = ({ language }: Sighting): boolean => language !== undefined && SCRIPT.test(language);

/** The first that matches counts. */
export const RANK_RULES: readonly RankRule[] = [
  {
    name: "prose or code",
    example: "As in [1, 2].",
    rank: RANKS.notJson,
    matches: (seen, isPlain) => !isPlain && findProseRule(seen) !== undefined,
  },
  {
    name: "starts the reply and ends its line",
    example: '{"a": 1}\nDone.',
    rank: RANKS.firstLine,
    matches: ({ isFirst, isAlone, isOnly }, isPlain) => isFirst && isAlone && (isOnly || isPlain),
  },
  {
    name: "fenced as JSON",
    example: "```json\n[1]\n```",
    rank: RANKS.fencedAsJson,
    matches: ({ language }) => isJsonLanguage(language),
  },
  {
    name: "fills a block with no language, or a script's",
    example: "```\n[1]\n```",
    rank: RANKS.fenced,
    matches: (seen) => inScript(seen) && seen.isAlone && seen.opensBlock,
  },
  {
    name: "inside code",
    example: "```sh\ncurl -d '{\"a\": 1}'\n```",
    rank: RANKS.inCode,
    matches: ({ language }, isPlain) => language !== undefined && isPlain,
  },
  { name: "a script's own value", example: "```js\nconst a = {b: 1};\n```", rank: RANKS.doubtful, matches: inScript },
  {
    name: "another language's brackets",
    example: "```rust\nlet p = Point { x: 1 };\n```",
    rank: RANKS.notJson,
    matches: ({ language }) => language !== undefined,
  },
  {
    name: "bare keys, on lines of their own",
    example: "Here:\n{a: 1}",
    rank: RANKS.repairedInProse,
    matches: ({ isAlone, value }, isPlain) => !isPlain && isAlone && !Array.isArray(value),
  },
  {
    name: "no key or string in quotes",
    example: "They are [2, 3].",
    rank: RANKS.doubtful,
    matches: (_, isPlain) => !isPlain,
  },
  {
    name: "repaired, in prose",
    example: 'It is {"a": 1,}.',
    rank: RANKS.repairedInProse,
    matches: ({ counts, problem }) => counts.size > 0 || problem !== undefined,
  },
  {
    // It is as often an aside as the answer, so it does not beat a broken object.
    name: "a flat list, in prose",
    example: 'They are ["a", "b"].',
    rank: RANKS.repairedInProse,
    matches: ({ value }) => Array.isArray(value) && value.every((item) => typeof item !== "object"),
  },
  { name: "valid, in prose", example: 'It is {"a": 1}.', rank: RANKS.inProse, matches: () => true },
];

export function findRankRule(seen: Sighting): RankRule {
  const isPlain = isPlainlyJson(seen);
  return RANK_RULES.find(({ matches }) => matches(seen, isPlain)) as RankRule;
}

export function placeOf({ isFirst, isAlone, isOnly, language }: Sighting): JsonPlace {
  if (isFirst && isAlone) return isOnly ? "whole" : "first-line";
  return language === undefined ? "prose" : "fence";
}
