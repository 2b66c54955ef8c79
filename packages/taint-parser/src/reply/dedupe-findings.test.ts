import fc from "fast-check";
import { expect, test } from "vitest";
import { withId } from "../findings/identity.js";
import { dedupeFindings } from "../index.js";

const finding = ({ rule = "weak", ...rest }) =>
  withId({
    chain: [],
    function: "f",
    sink_function: "memcpy",
    category: rule,
    file: "a.c",
    message: "m",
    phase: "middle",
    rule_matches: { rule_id: [rule], others: [] },
    meta: {},
    ...rest,
  });

test("merges across an id boundary, keeps the verdict's finding and records the rest", () => {
  const merged = dedupeFindings([
    finding({ line: 65, chain: ["b"], message: "early" }),
    finding({ line: 66, phase: "end", chain: ["a"] }),
  ]);
  expect(merged).toMatchObject([
    {
      line: 66,
      phase: "end",
      meta: { merged_count: 2, merged_lines: [65, 66], merged_chains: [["a"], ["b"]], merged_messages: ["early"] },
    },
  ]);
});

test("the window counts from the group's first line", () => {
  const findings = [10, 12, 13, 14, 16].map((line) => finding({ line }));
  expect(dedupeFindings(findings).map(({ line }) => line)).toEqual([10, 13, 16]);
  expect(dedupeFindings(findings, { window: 0 })).toHaveLength(5);
});

test("another file, function or rule is another finding", () => {
  expect(
    dedupeFindings(
      [{}, { file: "b.c" }, { function: "g" }, { rule: "leak" }].map((change) => finding({ line: 1, ...change })),
    ),
  ).toHaveLength(4);
});

test("order does not matter, and every finding is counted", () => {
  const pick = fc.constantFrom;
  const any = fc
    .record({
      line: fc.integer({ min: 1, max: 9 }),
      rule: pick("a", "b"),
      phase: pick("middle", "end"),
      message: pick("x", "y"),
      chain: pick([], ["p"], ["q"]),
    })
    .map(finding);
  const twoOrders = fc
    .array(any)
    .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })));
  fc.assert(
    fc.property(twoOrders, ([all, shuffled]) => {
      expect(JSON.stringify(dedupeFindings(shuffled))).toBe(JSON.stringify(dedupeFindings(all)));
      expect(dedupeFindings(all).reduce((sum, { meta }) => sum + (meta.merged_count ?? 1), 0)).toBe(all.length);
    }),
  );
});
