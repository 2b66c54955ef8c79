import { isDeepStrictEqual } from "node:util";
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

test("the repaired text is valid, holds the value, and repairing it again changes nothing", () => {
  fc.assert(
    fc.property(anyReply, (reply) => {
      const repaired = extractJsonText(reply);
      if (!repaired.ok) return;
      expect(JSON.parse(repaired.value)).toEqual(extractJson(reply).value);
      expect(extractJsonText(repaired.value).value).toBe(repaired.value);
    }),
  );
});

const SIGNS = [...'{}[]",:\\'];
const word = fc.constantFrom(
  "x",
  "a b",
  "hello, world",
  "5",
  "it's",
  'say "hi"',
  "a ",
  "",
  "[1]",
  "k: v",
  "a\nb",
  "C:\\d",
  "#1",
  "//x",
  '","',
  "}",
  '{"k": 1}',
);
const { container } = fc.letrec((tie) => ({
  item: fc.oneof({ maxDepth: 2 }, word, fc.constantFrom(1, 23, -4, true, null), tie("container")),
  container: fc.oneof(
    fc.array(tie("item"), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom("a", "id", "x y"), tie("item"), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

/** The text with one sign of JSON dropped, added or replaced, in every way, and cut off at every place. */
function* damagesOf(json) {
  for (let at = 0; at <= json.length; at++) {
    const isSign = SIGNS.includes(json[at]);
    yield json.slice(0, at);
    if (isSign) yield json.slice(0, at) + json.slice(at + 1);
    for (const sign of SIGNS) {
      yield json.slice(0, at) + sign + json.slice(at);
      if (isSign) yield json.slice(0, at) + sign + json.slice(at + 1);
    }
  }
}

function isValid(text) {
  try {
    return JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

test("a value that is damaged once comes back whole, or with a warning", () => {
  fc.assert(
    fc.property(spell(container), (json) => {
      for (const text of [...damagesOf(json)].filter((each) => !isValid(each))) {
        for (const result of [extractJson(text), repairJson(text)]) {
          const isSilent = result.ok && result.diagnostics.every(({ severity }) => severity === "info");
          if (isSilent && !isDeepStrictEqual(result.value, JSON.parse(json)))
            expect.fail(`${text} gave ${JSON.stringify(result.value)}`);
        }
      }
    }),
    { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 3) },
  );
});
