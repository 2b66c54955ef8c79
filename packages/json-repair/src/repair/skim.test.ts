import { runsOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { extractJson } from "../index.js";
import { anyReply } from "../replies.test-data.js";

vi.resetModules();
vi.doMock("./skim.js", () => ({ canSkim: () => false }));
const full = await import("../index.js");

/** Short runs of tokens inside a value, which is where the fast lane works. */
const tokens = fc.constantFrom(
  ...'"x"|"a "|\'y\'|"k":|k:|1|2.5|true|,|, |\n|\n\n| |[|]|{|}|...|+|"|(a)|#|//|;|:|""|,234'.split("|"),
);
const dense = fc
  .tuple(fc.constantFrom("[", '{"a":', '{"a":[[', '[{"a":', "{a:["), fc.array(tokens, { maxLength: 9, size: "max" }))
  .map(([start, rest]) => start + rest.join(""));

test("the fast lane reads what the full rules read", () => {
  expect(full.extractJson).not.toBe(extractJson);
  fc.assert(
    fc.property(fc.oneof(anyReply, dense, dense), (reply) => {
      expect(extractJson(reply)).toEqual(full.extractJson(reply));
    }),
    { numRuns: runsOf(3000), examples: [['{"a":[["x"]\n]...}']] },
  );
});
