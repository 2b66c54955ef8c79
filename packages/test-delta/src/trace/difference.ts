// What a failed comparison expected and got, without the lines that are the same.
import type { Failure } from "../test-run.js";

export interface Difference {
  /** pytest and Rust say only which side of the comparison a value was on. */
  readonly labels: readonly [string, string];
  readonly expected: readonly string[];
  readonly got: readonly string[];
}

const KNOWN = ["expected", "got"] as const;
const SIDES = ["right", "left"] as const;
/** What comes before a diff, and which of its signs marks the expected lines. */
const DIFFS: readonly { header: RegExp; expected: "-" | "+"; labels?: typeof SIDES }[] = [
  { header: /^( *)- Expected.*\n *\+ Received.*$/m, expected: "-" }, // Jest, Vitest, Playwright
  { header: /^( *)\+ actual - expected.*$/m, expected: "-" }, // node:assert
  { header: /^( *)\+ expected - actual$/m, expected: "+" }, // Mocha
  { header: /^([ \t]*)--- [Ee]xpected\n[ \t]*\+\+\+ [Aa]ctual$/m, expected: "-" }, // testify, node-tap, PHPUnit
  { header: /^( *)Diff:(?=\n? *@@)/m, expected: "-" }, // RSpec
  { header: /\(-(?:want|expected),? \+(?:got|actual)\):?$(?=\n( *))/m, expected: "-" }, // go-cmp
  { header: /\(-(?:got|actual),? \+(?:want|expected)\):?$(?=\n( *))/m, expected: "+" },
  { header: /^E {1,80}(?:\w+: )?assert .* == .*$/m, expected: "-", labels: SIDES }, // pytest
];
/** Two values, each on a line or both on one. */
const PAIRS: readonly { pattern: RegExp; labels?: typeof SIDES }[] = [
  {
    pattern:
      /^[ \t]*expected(?: \w+)?: +(?<expected>[^ \n].*)\n+[ \t]*(?:received(?: \w+)?|actual *|but was|got): +(?<got>.+)$/im,
  },
  { pattern: /^Expected value .*:\n {2}(?<expected>.+)\nReceived:\n {2}(?<got>.+)$/m }, // Jest, for node:assert
  { pattern: /^ +left: (?<got>.+)\n right: (?<expected>.+)$/m, labels: SIDES },
  { pattern: /^E {1,80}(?:At index \d+ diff: |(?=\{))(?<got>.{1,500}?) != (?<expected>.+)$/m, labels: SIDES },
];
const END_OF_DIFF = /^[ \t]*(?:at |❯ ).*:\d+|^(?: *>)? +\d+ \||^\S+\.py:\d+:/m;
/** pytest explains an operand on a line that starts with a plus. */
const EXPLAINS = /^\+ +(?:where|and) /;
const LONGEST_READ = 200_000;

export function differenceOf(failure: Failure): Difference | undefined {
  const text = (failure.trace || failure.message).slice(0, LONGEST_READ);
  if (failure.expected !== undefined && failure.actual !== undefined)
    return fromValues(failure.expected, failure.actual);
  return fromDiff(text, (labels) => labels === KNOWN) ?? fromPair(text) ?? fromDiff(text, (labels) => labels === SIDES);
}

function fromDiff(text: string, isWanted: (labels: Difference["labels"]) => boolean): Difference | undefined {
  for (const { header, expected: sign, labels = KNOWN } of DIFFS) {
    const found = isWanted(labels) ? header.exec(text) : null;
    if (!found) continue;
    const rest = text.slice(found.index + found[0].length).split(END_OF_DIFF, 1)[0] as string;
    // Mocha prints the message, and then the stack that starts with it again.
    const body = rest.split(header, 1)[0] as string;
    const lines = labels === SIDES ? pytestLines(body) : unindented(body, found[1] ?? "");
    const marked = (mark: string): string[] =>
      lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(1));
    const [expected, got] = [marked(sign), marked(sign === "-" ? "+" : "-")];
    if (expected.length + got.length > 0) return { labels, expected, got };
  }
  return undefined;
}

/** A line of context that starts with a dash has more spaces before it than a sign has. */
function unindented(body: string, indent: string): string[] {
  const lines = body.split("\n");
  const column = lines.reduce((least, line) => {
    const signAt = /^[ \t]*[-+]/.exec(line)?.[0].length;
    return signAt === undefined ? least : Math.min(least, signAt - 1);
  }, indent.length);
  return lines.map((line) => line.slice(column));
}

function pytestLines(body: string): string[] {
  const lines = body
    .split("\n")
    .filter((line) => line.startsWith("E ") && !EXPLAINS.test(line.slice(1).trimStart()))
    .map((line) => line.slice(1));
  return unindented(lines.join("\n"), " ".repeat(80));
}

function fromPair(text: string): Difference | undefined {
  for (const { pattern, labels = KNOWN } of PAIRS) {
    const { expected, got } = pattern.exec(text)?.groups ?? {};
    if (expected !== undefined && got !== undefined) return { labels, expected: [expected], got: [got] };
  }
  return undefined;
}

/** Line by line where both have as many lines; otherwise from the first line that differs to the last. */
function fromValues(expectedText: string, gotText: string): Difference | undefined {
  if (expectedText === gotText) return undefined;
  const [expected, got] = [expectedText.split("\n"), gotText.split("\n")];
  if (expected.length === got.length)
    return {
      labels: KNOWN,
      expected: expected.filter((line, i) => line !== got[i]),
      got: got.filter((line, i) => line !== expected[i]),
    };
  while (expected.length > 0 && expected.at(-1) === got.at(-1)) {
    expected.pop();
    got.pop();
  }
  const first = sharedStart(expected, got);
  return { labels: KNOWN, expected: expected.slice(first), got: got.slice(first) };
}

/** How many lines or characters two sequences share at their start. */
export function sharedStart(a: ArrayLike<string>, b: ArrayLike<string>): number {
  let count = 0;
  while (count < a.length && a[count] === b[count]) count++;
  return count;
}
