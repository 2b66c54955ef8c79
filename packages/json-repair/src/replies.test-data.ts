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
export const anyReply = fc.oneof(awkwardText, damaged, fc.string({ unit: "binary" }));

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
