// How often a whole run names a winner, by the number of its documents.
import { percent, printTable } from "@tooling/bench";
import { verdictOf } from "../src/stats/compare.js";
import { ALPHA, meanDifference } from "../src/stats/paired.js";
import { samplerFor } from "../src/stats/simulation.test-data.js";

const [FIELDS, RUNS] = [10, 2000];

/** With no gain, either winner counts. Otherwise only the better prompt does, which is a. */
function shareWon(cases: number, gain: number): string {
  const { drawChances, rateAt } = samplerFor({ gains: [0, gain], fields: FIELDS, cases, runs: RUNS });
  const won = Array.from({ length: RUNS }).filter(() => {
    const differences = drawChances().map((chance) => rateAt(chance + gain) - rateAt(chance));
    const verdict = verdictOf(meanDifference(differences, ALPHA));
    return gain === 0 ? verdict !== "too close to call" : verdict === "a";
  });
  return percent(won.length / RUNS);
}

printTable(
  "Verdicts",
  [10, 30, 100].map((cases) => ({
    Documents: cases,
    "Equal prompts get a winner": shareWon(cases, 0),
    "5 points: found": shareWon(cases, 0.05),
    "10 points: found": shareWon(cases, 0.1),
    "20 points: found": shareWon(cases, 0.2),
  })),
);
