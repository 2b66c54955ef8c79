import { codesOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { createJsonStream, extractAllJson, extractJson, extractJsonText, repairJson } from "./index.js";

const pieces = fc.constantFrom(
  ...[
    "{",
    "}",
    "[",
    "]",
    "(",
    ")",
    '"',
    '"',
    "'",
    "`",
    "“",
    "”",
    ",",
    ", ",
    ":",
    ": ",
    ";",
    "=",
    "+",
    " ",
    "\n",
    "\\",
    "/",
    "#",
    "*",
  ],
  ...[
    "a",
    "key",
    "1",
    "-",
    ".",
    "e",
    "true",
    "None",
    "...",
    "```",
    "```json",
    "<think>",
    "</think>",
    "M=",
    '"a":',
    "鍵",
    "😀",
    "\\u00",
    "，",
  ],
);
const awkwardText = fc.string({ unit: pieces, maxLength: 30, size: "max" });
const text = fc.oneof(fc.string({ unit: pieces, maxLength: 5 }), fc.string());
const { value: anyValue, object } = fc.letrec((tie) => ({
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
const spell = (values) =>
  fc.tuple(values, fc.constantFrom(0, 2)).map(([value, indent]) => JSON.stringify(value, null, indent));
const damaged = fc
  .tuple(spell(object), fc.nat(), fc.nat(2), fc.oneof(pieces, fc.constant("")))
  .map(([json, pick, cut, piece]) => {
    const at = pick % json.length;
    return json.slice(0, at) + piece + json.slice(at + cut);
  });
const anyReply = fc.oneof(awkwardText, damaged, fc.string({ unit: "binary" }));

const repairsOf = (result) => codesOf(result).filter((code) => code !== "unsafe-number");

function isPartOf(part, whole) {
  if (typeof part === "string") return typeof whole === "string" && whole.startsWith(part);
  if (typeof part === "number")
    return (
      typeof whole === "number" &&
      [...JSON.stringify(whole)].some((_, i, all) => Number(all.slice(0, i + 1).join("")) === part)
    );
  if (typeof part !== "object" || part === null) return part === whole;
  const keys = Object.keys(part);
  const unfinished = keys.filter((key) => JSON.stringify(part[key]) !== JSON.stringify(whole[key]));
  return (
    Array.isArray(part) === Array.isArray(whole) &&
    unfinished.length <= 1 &&
    unfinished.every((key) => Object.hasOwn(whole, key) && isPartOf(part[key], whole[key]))
  );
}

function chunksOf(whole, sizes) {
  const chunks = [];
  for (let at = 0; at < whole.length; at += chunks.at(-1).length)
    chunks.push(whole.slice(at, at + sizes[chunks.length % sizes.length]));
  return chunks;
}
const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });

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

test("the fast lane reads what the full rules read", async () => {
  vi.resetModules();
  vi.doMock("./mend/skim.js", () => ({ canSkim: () => false, skim: (_parser, from) => from }));
  const full = await import("./index.js");
  expect(full.extractJson).not.toBe(extractJson);
  fc.assert(
    fc.property(anyReply, (reply) => {
      expect(extractJson(reply)).toEqual(full.extractJson(reply));
    }),
  );
});

test("any chunking gives the end result of the whole text", () => {
  fc.assert(
    fc.property(anyReply, sizes, (reply, lengths) => {
      const stream = createJsonStream();
      for (const chunk of chunksOf(reply, lengths)) {
        stream.push(chunk);
        stream.value();
      }
      expect(stream.end()).toEqual(extractJson(reply));
    }),
  );
});

test("a stream of a valid object shows only parts of it, and at last the whole", () => {
  fc.assert(
    fc.property(
      spell(object),
      sizes,
      fc.constantFrom("", "Sure [1]:\n```json\n", '<think>{"a":1}</think>'),
      (json, lengths, lead) => {
        const stream = createJsonStream();
        for (const chunk of chunksOf(lead + json, lengths)) {
          stream.push(chunk);
          if (stream.value() !== undefined && !isPartOf(stream.value(), JSON.parse(json)))
            expect.fail(JSON.stringify(stream.value()));
        }
        expect(stream.value()).toEqual(JSON.parse(json));
      },
    ),
  );
});
