import { unwrap } from "@kit/core";
import { expect, test } from "vitest";
import { errorLog, experimentReport, gradeExtraction } from "../index.js";
import { Secrets } from "./secrets.js";

const logOf = (name, got, expected) =>
  unwrap(gradeExtraction(got, expected, { case: name, algo: "a", secret: ["pw"], response: JSON.stringify(got) }));
const shown = (...logs) => JSON.stringify(experimentReport(logs, { values: true }));

test("a reply that spells another case's secret with an escape is not shown", () => {
  const owner = logOf("owner", { pw: 'Tr0ub"4' }, { pw: 'Tr0ub"4' });
  expect(shown(logOf("other", { pw: "abcd", note: 'Tr0ub"4' }, { pw: "abcd" }), owner)).not.toContain("Tr0ub");
});

test("a wrong word for one secret is not hidden in other cases, and a misread number is", () => {
  const other = logOf("other", { pw: "abcd", note: "nonetheless 4712" }, { pw: "abcd" });
  const wrong = ["none", "4712"].map((pw) => logOf(pw.length + pw[0], { pw }, { pw: "4711" }));
  expect(shown(other, ...wrong)).toContain("nonetheless [hidden]");
});

test("a short secret is hidden in a text about its own document", () => {
  expect(new Secrets({}).hideAbout({ cvv: 737 }, ["cvv"], "refused: 737")).toBe("refused: [hidden]");
});

const failedWith = (response, pw) => {
  const error = `There is no JSON in ${JSON.stringify(response.slice(0, 40))}.`;
  const log = unwrap(errorLog(error, { case: "c", algo: "a", secret: ["pw"], response, expected: { pw, total: 5 } }));
  return experimentReport([log], { values: true }).sections.find(({ kind }) => kind === "matrix").cells[0][0]
    .details[0];
};

test.each([
  ["Sorry, no.", "Sorry, no."],
  ['{"pw": null, "total": 5', '{"pw": null, "total": 5'],
  ['{"PW": "a\\"b", "total": 5', '{"PW": "[hidden]", "total": 5'],
  ['{"pw": {"x": ["}"]}, "total": 5', '{"pw": [hidden], "total": 5'],
  ['{"pw": "cut of', '{"pw": "[hidden]'],
  ["- **PW:** hunter two\n- Total: 5", "- **PW:** [hidden]\n- Total: 5"],
  ["Pay 5 to xx11-2040-0001.", "Pay 5 to [hidden]."],
  ["Pay 5 to XX1120400007.", "Pay 5 to [hidden]."],
])("the failed reply %j is shown with its secrets masked", (response, text) => {
  const reason = text === response ? JSON.stringify(response) : '"[hidden]"';
  expect(failedWith(response, "XX11 2040 0001")).toMatchObject({ text, note: `There is no JSON in ${reason}.` });
});
