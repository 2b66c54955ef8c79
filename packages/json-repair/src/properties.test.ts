import { codesOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { extractAllJson, extractJson, extractJsonText, repairJson } from "./index.js";
import { anyReply, anyValue, isPartOf, object, spell } from "./replies.test-data.js";

const repairsOf = (result) => codesOf(result).filter((code) => code !== "unsafe-number");

test("valid JSON equals JSON.parse, with no repairs", () => {
  fc.assert(
    fc.property(spell(anyValue), (json) => {
      expect(repairJson(json)).toEqual({ ok: true, value: JSON.parse(json), diagnostics: [] });
    }),
  );
});

test("so does a valid object in prose, which our own parser reads", () => {
  fc.assert(
    fc.property(spell(object), (json) => {
      const result = extractJson(`Here it is: ${json} Anything else?`);
      expect([result.value, repairsOf(result)]).toEqual([JSON.parse(json), []]);
    }),
  );
});

test("no text makes it throw, and only a refusal has an error", () => {
  fc.assert(
    fc.property(anyReply, (reply) => {
      for (const result of [
        repairJson(reply),
        extractJson(reply),
        extractJson(reply, { marker: "M" }),
        extractAllJson(reply),
      ]) {
        expect(result.diagnostics.some((each) => each.severity === "error")).toBe(!result.ok);
      }
    }),
  );
});

test("a value that differs from its text has a repair to show for it", () => {
  fc.assert(
    fc.property(anyReply, (reply) => {
      const result = extractJson(reply);
      if (result.ok && codesOf(result).every((code) => code === "several-values")) {
        expect(result.value).toEqual(JSON.parse(reply.slice(result.found.start, result.found.end)));
      }
    }),
  );
});

test("every prefix of a valid object gives a part of its value, and truncated", () => {
  fc.assert(
    fc.property(spell(object), (json) => {
      for (let length = 1; length < json.length; length++) {
        const result = extractJson(json.slice(0, length));
        const right = result.ok && repairsOf(result).join() === "truncated" && isPartOf(result.value, JSON.parse(json));
        if (!right) expect.fail(`${json.slice(0, length)} gave ${JSON.stringify(result)}`);
      }
    }),
  );
});

test("the mended text is valid, holds the value, and mending it again changes nothing", () => {
  fc.assert(
    fc.property(anyReply, (reply) => {
      const mended = extractJsonText(reply);
      if (!mended.ok) return;
      expect(JSON.parse(mended.value)).toEqual(extractJson(reply).value);
      expect(extractJsonText(mended.value).value).toBe(mended.value);
    }),
  );
});
