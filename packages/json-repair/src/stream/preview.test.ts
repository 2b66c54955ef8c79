import { runsOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createJsonStream, extractJson } from "../index.js";
import { anyReply, chunksOf, isPartOf, object, sizes, spell } from "../replies.test-data.js";

function previewsOf(reply, lengths, options) {
  const stream = createJsonStream(options);
  return chunksOf(reply, lengths).map((chunk) => {
    stream.push(chunk);
    return structuredClone(stream.value());
  });
}

test("a stream of a valid object shows only parts of it, never nothing again, and at last the whole", () => {
  const leads = fc.constantFrom("", "Sure [1]:\n```json\n", '<think>{"a":1}</think>', '[THINK]{"a":1}[/THINK]');
  fc.assert(
    fc.property(spell(object), sizes, leads, (json, lengths, lead) => {
      const previews = previewsOf(lead + json, lengths);
      for (const shown of previews.slice(previews.findIndex((value) => value !== undefined)))
        if (!isPartOf(shown, JSON.parse(json))) expect.fail(JSON.stringify(shown));
      expect(JSON.stringify(previews.at(-1))).toBe(JSON.stringify(JSON.parse(json)));
    }),
  );
});

const SETTINGS = [
  (json) => json,
  (json) => `You sent ${json} before.`,
  (json) => `Here it is:\n${json}`,
  (json) => `\`\`\`json\n${json}\n\`\`\``,
  (json) => `\`\`\`\n${json}\n\`\`\``,
  (json) => `~~~JSON\n${json}\n~~~`,
  (json) => `\`\`\`sh\ncurl -d '${json}'\n\`\`\``,
  (json) => `<think>Is it ${json}?</think>`,
  (json) => `<|channel|>analysis<|message|>${json}<|end|><|channel|>final<|message|>`,
  (json) => `Or ${json}?\n</think>`,
  (json) => `M=${json}`,
  () => "As in [1] and row[2], use {name} and <think> tags.",
];
const FORMS = [
  (n) => `{"n": ${n}}`,
  (n) => `{\n  "n": [${n}, 0],\n}`,
  (n) => `{n: ${n}}`,
  (n) => `["a", "${n}"]`,
  (n) => `[{'n': ${n}}]`,
];
const composed = fc
  .array(fc.tuple(fc.constantFrom(...SETTINGS), fc.constantFrom(...FORMS)), { minLength: 1, maxLength: 4 })
  .map((parts) => `${parts.map(([setting, form], n) => setting(form(n))).join("\n")}\n`);

test("among values in prose, fences and reasoning, the last preview is the one that extractJson takes", () => {
  fc.assert(
    fc.property(composed, sizes, fc.constantFrom(undefined, "M"), (reply, lengths, marker) => {
      expect(previewsOf(reply, lengths, { marker }).at(-1)).toEqual(extractJson(reply, { marker }).value);
    }),
    { numRuns: runsOf(1000) },
  );
});

test("no text makes a preview throw, or show anything but a container", () => {
  fc.assert(
    fc.property(anyReply, sizes, (reply, lengths) => {
      expect(previewsOf(reply, lengths).filter((value) => value !== undefined && typeof value !== "object")).toEqual(
        [],
      );
    }),
  );
});
