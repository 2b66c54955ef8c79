// What --stop-early decides, and for how many calls.
import { percent, printTable } from "@tooling/bench";
import { simulate } from "../src/stats/simulation.test-data.js";

const rows: Record<string, string | number>[] = [];
for (const fields of [1, 4, 10]) {
  const outcomeOf = (gain: number): ReturnType<typeof simulate> =>
    simulate({ gains: [0, gain], fields, cases: 500, runs: 1000 });
  const [equal, small, large] = [await outcomeOf(0), await outcomeOf(0.1), await outcomeOf(0.2)];
  rows.push({
    Fields: fields,
    "Equal prompts get a winner": percent(equal.wins.reduce((a, b) => a + b)),
    "10 points: found": percent(small.wins[1] ?? 0),
    "10 points: calls": percent(small.medianShareOfCalls),
    "20 points: found": percent(large.wins[1] ?? 0),
    "20 points: calls": percent(large.medianShareOfCalls),
  });
}
printTable("Stopping early", rows);
