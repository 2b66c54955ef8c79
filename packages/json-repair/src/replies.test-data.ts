// Random values and replies, for the property tests.
import fc from "fast-check";

export const pieces = fc.constantFrom(
  ...'{}[]()""\'`“”,:;=+ \n\\/#*a1-.e鍵，',
  ...', |: |key|true|None|...|```|```json|<think>|</think>|M=|"a":|😀|\\u00'.split("|"),
);
const awkwardText = fc.string({ unit: pieces, maxLength: 30, size: "max" });
const text = fc.oneof(fc.string({ unit: pieces, maxLength: 5 }), fc.string());
export const { value: anyValue, object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.integer(),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.constantFrom(true, false, null),
    tie("array"),
    tie("object"),
  ),
  array: fc.array(tie("value"), { maxLength: 4 }),
  object: fc.dictionary(text, tie("value"), { maxKeys: 4 }),
}));
export const spell = (values: fc.Arbitrary<unknown>): fc.Arbitrary<string> =>
  fc.tuple(values, fc.constantFrom(0, 2)).map(([value, indent]) => JSON.stringify(value, null, indent));
const damaged = fc
  .tuple(spell(object), fc.nat(), fc.nat(2), fc.oneof(pieces, fc.constant("")))
  .map(([json, pick, cut, piece]) => {
    const at = pick % json.length;
    return json.slice(0, at) + piece + json.slice(at + cut);
  });
/** What models write into a long string, with none of it escaped: Markdown, LaTeX, code and line breaks. */
const writing = fc.constantFrom(
  ...["\n", "\n\n", "\r\n", "\t", " ", "So the sum is 12.", "it's", '"', '"a, b"', '": ', "and so on ".repeat(30)],
  ...["**Note:**", "**Step 2**:", '**"x"**:', "### Step 1", "- ", "1. ", "> ", "| a | b |", "`f(x)`", "[1](#a)", "---"],
  ...[
    "$x^{2}$",
    "\\frac{1}{2}",
    "\\[",
    "\\]",
    "\\(",
    "\\)",
    "\\\\",
    "\\boxed{5}",
    "\\text{ cm}",
    "\\{1, 2\\}",
    "[0, 1)",
  ],
  ...[
    "```python\n",
    "```",
    "d = {'a': 1}",
    'print("a", b)',
    "x[1:]",
    "# note",
    "// note",
    "/*",
    "if (a) {",
    "}",
    "...",
  ],
);
export const writtenText = fc.string({ unit: writing, maxLength: 12, size: "max" });
/** An object with such a string, as a reply holds it, and perhaps cut off. */
export const writtenReply = fc
  .tuple(
    fc.constantFrom("", "```json\n", "Let me think.\n"),
    fc.constantFrom('{"steps": "', '{\n  "steps": "', "{'steps': '", '{"steps": ["', '{steps: """'),
    writtenText,
    fc.constantFrom("", '"}', '", "answer": "5"}', '",\n  "answer": 5\n}\n```', '\n  "answer": "5"\n}', '"]}\n'),
    fc.oneof(fc.constant(""), writtenText),
  )
  .map((parts) => parts.join(""));
export const anyReply = fc.oneof(awkwardText, damaged, writtenReply, fc.string({ unit: "binary" }));

export function isPartOf(part: unknown, whole: unknown): boolean {
  if (typeof part === "string") return typeof whole === "string" && whole.startsWith(part);
  if (typeof part === "number")
    return (
      typeof whole === "number" &&
      [...JSON.stringify(whole)].some((_, i, all) => Number(all.slice(0, i + 1).join("")) === part)
    );
  if (typeof part !== "object" || part === null) return part === whole;
  if (typeof whole !== "object" || whole === null || Array.isArray(part) !== Array.isArray(whole)) return false;
  const full = new Map(Object.entries(whole));
  const unfinished = Object.entries(part).filter(
    ([key, item]) => JSON.stringify(item) !== JSON.stringify(full.get(key)),
  );
  return unfinished.length <= 1 && unfinished.every(([key, item]) => full.has(key) && isPartOf(item, full.get(key)));
}

export function chunksOf(whole: string, lengths: readonly number[]): string[] {
  const chunks: string[] = [];
  for (let at = 0; at < whole.length; at += chunks.at(-1)?.length ?? 1)
    chunks.push(whole.slice(at, at + (lengths[chunks.length % lengths.length] ?? 1)));
  return chunks;
}
export const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
