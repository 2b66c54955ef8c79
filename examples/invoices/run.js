import { readFileSync, rmSync } from "node:fs";
import { unwrap } from "@kit/core";
import { defineSuite, gradeExtraction } from "@kit/log-schema";
import { writeLog } from "@kit/log-schema/node";
import { example, run } from "../command.js";

const suiteFile = example("invoices/suite.yaml");
const suite = unwrap(defineSuite(readFileSync(suiteFile, "utf8")));
const expected = { vendor: "Birch & Co", total: "120.50", due_date: "2026-03-01", iban: "XX00 1234" };
const slips = {
  "zero-shot": [{}, { total: "€120.50" }, { due_date: "1 March" }, {}],
  "few-shot": [{}, {}, { vendor: "Birch" }, {}],
};

rmSync("out/invoice-logs", { recursive: true, force: true });
for (const [algo, runs] of Object.entries(slips)) {
  for (const slip of runs) {
    const attempt = { suite, pattern: "Invoice", level: 2, algo, method: "json", language: "en" };
    const log = unwrap(gradeExtraction({ ...expected, summary: "Office chairs", ...slip }, expected, attempt));
    unwrap(await writeLog("out/invoice-logs", log, { suite }));
  }
}
console.log("A suite of one's own, with four made-up runs per prompt: too few to tell.\n");
await run("kit-log", [
  "compare",
  "out/invoice-logs",
  "--suite",
  suiteFile,
  "--a",
  "algo=few-shot",
  "--b",
  "algo=zero-shot",
]);
