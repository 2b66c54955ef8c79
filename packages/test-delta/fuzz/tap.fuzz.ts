import type { Target } from "@tooling/fuzz";
import { readTestRun, summarizeRun } from "../src/index.js";
import { reportsEndingIn } from "./reports.js";

export const target: Target = {
  seeds: [
    ...reportsEndingIn(".tap"),
    "1..2\nok 1 a # SKIP\nnot ok 2 b # TODO\n  ---\n  message: |\n    no\n  ...\nBail out!\n",
  ],
  check(text) {
    const run = readTestRun(text, { format: "tap" });
    if (run.ok) summarizeRun(run.value, { detail: 3 });
  },
};
