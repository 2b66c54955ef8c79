import { unwrap } from "@kit/core";
import { codesOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { exportAnswers, formatAnswer, parseAnswer } from "./index.js";

const frontmatter = {
  case_id: "007",
  question_id: "1.10",
  generated_at: "2026-03-04T09:30:00+09:00",
  version: "v0.1r",
};
const answer = {
  frontmatter,
  extracted: "One year.\nThen 👍",
  raw: "<p>x</p>",
  status: "INVALID",
  reason: "ui-noise",
  dom_anchor: "div#a > p",
};
const file = unwrap(formatAnswer(answer));
const awkward = fc.string({
  unit: fc.constantFrom(
    "# Metadata",
    "# Answer (Raw)",
    "# Answer (Extracted)",
    "- status: VALID",
    "---",
    "```",
    "\n",
    "\n",
    "\r\n",
    "\r",
    " ",
    "a",
    "👍🏽",
    "\ud83d",
    "\ufeff",
  ),
});
const anyText = fc.oneof(awkward, fc.string({ unit: "binary" }));

test("any answer and any id survive a round trip, also through a conversion to CRLF", () => {
  fc.assert(
    fc.property(
      anyText,
      fc.option(anyText),
      anyText.filter((id) => id.trim() !== ""),
      (extracted, raw, id) => {
        const given = {
          ...answer,
          frontmatter: { ...frontmatter, case_id: id, n: 3, tags: [id] },
          extracted,
          raw,
          status: raw === null ? "VALID" : "INVALID",
        };
        const text = unwrap(formatAnswer(given));
        for (const saved of [text, text.replaceAll("\n", "\r\n")])
          expect(parseAnswer(saved)).toEqual({ ok: true, value: given, diagnostics: [] });
      },
    ),
  );
});

test("a damaged file is read or refused with a position", () => {
  fc.assert(
    fc.property(fc.nat(file.length), fc.nat(9), anyText, (at, cut, piece) => {
      const { ok, diagnostics } = parseAnswer(file.slice(0, at) + piece + file.slice(at + cut));
      expect(diagnostics.some(({ severity, line }) => severity === "error" && line >= 1)).toBe(!ok);
    }),
  );
});

test.each([
  ["a BOM", `\ufeff${file}`],
  ["other letter case", file.replace(/^# .*|INVALID/gm, (words) => words.toLowerCase())],
  ["blank lines", `\n${file.replace(/^# .*/gm, "\n$&\n")}\n\n`],
  ["no blank lines", file.replaceAll("\n\n", "\n").trimEnd()],
  ["ids without quotes", file.replaceAll('"', "")],
  ["other key names", file.replace("case_id", "scenario").replace("generated_at", "Timestamp")],
])("%s gives the same answer", (_name, text) => {
  const { value, diagnostics } = parseAnswer(text, { aliases: { scenario: "case_id" } });
  expect([value, diagnostics.filter(({ severity }) => severity !== "info")]).toEqual([answer, []]);
});

const bomb = `a: &a [x,x,x,x,x,x,x,x,x]\n${[..."bcdefghi"].map((key, i) => `${key}: &${key} [${Array(9).fill(`*${"abcdefgh"[i]}`)}]\n`).join("")}`;
test.each([
  ["frontmatter-missing", 1, file.slice(4)],
  ["frontmatter-invalid", 3, file.replace("question_id", "case_id")],
  ["case-missing", 2, file.replace("case_id", "x")],
  ["question-missing", 2, file.replace('"1.10"', "")],
  ["time-missing", 2, file.replace("generated_at", "x")],
  ["version-missing", 2, file.replace("version", "x")],
  ["newer-version", 5, file.replace("v0.1r", "v0.2")],
  ["yaml-aliases", 2, file.replace("version", `${bomb}version`)],
  ["yaml-aliases", 2, file.replace("version", "a: &a [*a]\nversion")],
  ["extracted-section-missing", 8, file.replace("# Answer (Extracted)\n", "")],
  ["metadata-section-missing", 15, file.slice(0, file.indexOf("# Metadata"))],
  ["section-misplaced", 15, `${file}\n# Answer (Raw)\nx`],
  ["raw-section-missing", 13, file.replace(/# Answer \(Raw\)\n.*\n\n/, "").replace("raw_len: 8", "raw_len: null")],
  ["status-invalid", 16, file.replace("INVALID", "OK")],
  ["reason-invalid", 17, file.replace("ui-noise", "It had a sidebar")],
  ["lengths-mismatch", 18, file.replace("One", "Three")],
  ["lengths-ambiguous", 20, file.replace("One", "a\n# Answer (Raw)\n")],
])("%s is at line %i", (code, line, text) => {
  expect(parseAnswer(text)).toMatchObject({ ok: code === "lengths-mismatch", diagnostics: [{ code, line }] });
});

test("an edited file is read by its headings", () => {
  expect(parseAnswer(file.replace("One", "  Three")).value).toEqual({ ...answer, extracted: "  Three year.\nThen 👍" });
});

test.each([
  [{ raw: null }, "raw-section-missing"],
  [{ reason: "a sentence here" }, "reason-invalid"],
  [{ dom_anchor: "a\n- status: VALID" }, "anchor-invalid"],
  [{ frontmatter: { ...frontmatter, case_id: "" } }, "case-missing"],
  [{ extracted: "x".repeat(2 ** 24) }, "too-large"],
])("the writer refuses change %#", (change, code) => {
  expect(codesOf(formatAnswer({ ...answer, ...change }))).toEqual([code]);
});

test("Raw of a VALID answer is for the debug profile, and never for an evaluator", () => {
  const valid = { ...answer, status: "VALID", reason: "ok" };
  expect(["normal", "debug"].map((profile) => parseAnswer(unwrap(formatAnswer(valid, { profile }))).value.raw)).toEqual(
    [null, answer.raw],
  );
  expect(exportAnswers([valid, answer])).toEqual({
    rows: [{ ...frontmatter, answer: answer.extracted }],
    leftOut: { "ui-noise": 1 },
  });
});
