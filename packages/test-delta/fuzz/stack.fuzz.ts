import type { Target } from "@tooling/fuzz";
import { readTestRun, summarizeRun } from "../src/index.js";
import { readFailure } from "../src/trace/read-failure.js";
import { reportsEndingIn } from "./reports.js";

export const target: Target = {
  seeds: reportsEndingIn("").flatMap((report) => {
    const run = readTestRun(report);
    return run.ok ? run.value.tests.flatMap(({ failure }) => failure?.trace || []) : [];
  }),
  check(text) {
    const failure = readFailure(text, text.length % 2 === 0 ? "" : text, "", "/shop");
    summarizeRun({ tests: [{ id: "a::b", outcome: "failed", failure }] });
  },
};
