import { unwrap } from "@kit/core";
import { expect, test } from "vitest";
import { experimentReport, gradeExtraction } from "../index.js";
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
