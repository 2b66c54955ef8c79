import { codesOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { exportAnswers, formatAnswer, parseAnswer } from "./index.js";

const fileOf = ({
  extracted = "One year.",
  raw = "<p>One year.</p>",
  status = "VALID",
  result = "SUCCESS",
  why = "",
} = {}) => `---
schema_version: v0.1r+
executed_at: 2026-01-05T01:02:03.456789+00:00
extracted_status: ${status}
result_status: ${result}
result_reason: ${why}
aborted_run: False
qommons:
  model: some-model
target:
  ordinance_id: 007
  question_id: Q1
---

## Question

How long does it last?

## Answer (Extracted)

\`\`\`text
${extracted}
\`\`\`

## Answer (Raw)

\`\`\`text
${raw}
\`\`\`

## Citations (As Displayed)

- Article 3
- Article 4

## Observation Notes (Optional)

- (none)

## Metadata (Observed)

- chat_id: N/A
- anchor_dom_selector: div#answer
- dom_text_len: ${[...extracted].length}`;

test.each([
  ["as it is written", (text) => text],
  ["with CRLF and a BOM", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`],
])("a file %s keeps its ids, question and citations, also in our own form and in an export", (_, saved) => {
  const { value } = parseAnswer(saved(fileOf()));
  const kept = {
    case_id: "007",
    question_id: "Q1",
    question_text: "How long does it last?",
    citations: ["Article 3", "Article 4"],
    observation_notes: [],
    qommons: { model: "some-model" },
  };
  expect(value).toMatchObject({
    frontmatter: kept,
    extracted: "One year.",
    raw: "<p>One year.</p>",
    status: "VALID",
    reason: "ok",
    dom_anchor: "div#answer",
  });
  expect(parseAnswer(formatAnswer(value, { profile: "debug" }).value)).toEqual({ ok: true, value, diagnostics: [] });
  expect(exportAnswers([value]).rows).toMatchObject([{ ...kept, answer: "One year." }]);
});

test("answers may hold fences and the form's own headings", () => {
  const unit = fc.constantFrom(
    "```",
    "```text",
    "\n",
    "👍",
    "a",
    "\n```\n\n## Answer (Raw)\n\n```text\n",
    "\n```\n\n## Citations (As Displayed)\n",
    "\n## Metadata (Observed)\n",
    "\n## Answer (Extracted)\n\n```text\n",
  );
  const text = fc.string({ unit }).map((each) => `${each}.`);
  fc.assert(
    fc.property(
      text,
      text,
      (extracted, raw) => void expect(parseAnswer(fileOf({ extracted, raw })).value).toMatchObject({ extracted, raw }),
    ),
  );
});

test.each([
  [
    {
      status: "INVALID",
      result: "UI_ERROR",
      why: "Locator.click: Timeout.\nCall log:\n  - waiting",
      extracted: "",
      raw: "",
    },
    "ui-error",
    false,
  ],
  [{ status: "INVALID" }, "not-extracted", false],
  [{ result: "TIMEOUT" }, "timeout", true],
  [{ extracted: "" }, "empty", true],
])("%j is INVALID", (change, reason, isLowered) => {
  const result = parseAnswer(fileOf(change));
  expect(result.value).toMatchObject({ status: "INVALID", reason, frontmatter: { result_reason: change.why ?? null } });
  expect(codesOf(result).includes("status-lowered")).toBe(isLowered);
});

test.each([
  [fileOf().slice(0, -200), "metadata-section-missing"],
  [fileOf().replace("(Extracted)", "(Other)"), "extracted-section-missing"],
  [fileOf({ status: "GOOD" }), "status-invalid"],
  [fileOf({ raw: "a\n```\n\n## Answer (Raw)\n\n```text\nb" }).replace("len: 9", "len: 3"), "lengths-ambiguous"],
])("a damaged file is refused (%#)", (text, code) => {
  const result = parseAnswer(text);
  expect([result.ok, codesOf(result).at(-1)]).toEqual([false, code]);
});
