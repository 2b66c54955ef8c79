// The replies that ZeroEval published for GSM8K, CRUX and MATH, each asked for as `{ reasoning, answer }`.
// ZEROEVAL is the folder of a clone of github.com/WildEval/ZeroEval.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unwrap } from "@kit/core";
import { fitJson } from "@kit/json-repair/fit";
import { ms, printTable } from "@tooling/bench";
import { jsonrepair } from "jsonrepair";
import { bamlParser } from "./baml.js";

const SETS = ["gsm", "crux", "math-l5"];
const text = { type: "string" };
const schema = { type: "object", properties: { reasoning: text, answer: text }, required: ["reasoning", "answer"] };

function repliesIn(clone: string): { output: [string]; answer: string }[] {
  return SETS.map((set) => join(clone, "result_dirs", set)).flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => name.endsWith(".json"))
      .flatMap((name) => JSON.parse(readFileSync(join(folder, name), "utf8"))),
  );
}

/** Undefined unless the reply gives both keys. A number counts as its text, for every reader. */
function answerOf(read: (reply: string) => unknown, reply: string): string | undefined {
  try {
    const { reasoning, answer } = read(reply) as Record<string, unknown>;
    return typeof reasoning === "string" && /^(?:string|number)$/.test(typeof answer)
      ? String(answer).trim()
      : undefined;
  } catch {
    return undefined;
  }
}

const inFence = (reply: string): string => /```\s*json([\s\S]*?)```/.exec(reply)?.[1] ?? reply;

if (process.env.ZEROEVAL) {
  const rows = repliesIn(process.env.ZEROEVAL);
  const readers: Record<string, (reply: string) => unknown> = {
    "JSON.parse": (reply) => JSON.parse(inFence(reply)),
    jsonrepair: (reply) => JSON.parse(jsonrepair(inFence(reply))),
    BAML: bamlParser(schema),
    Kit: (reply) => unwrap(fitJson(reply, schema)),
    'Kit, pick: "last"': (reply) => unwrap(fitJson(reply, schema, { pick: "last" })),
  };
  printTable(
    `${rows.length} real replies`,
    Object.entries(readers).map(([Reader, read]) => {
      const started = performance.now();
      const answers = rows.map(({ output }) => answerOf(read, output[0]));
      const took = performance.now() - started;
      const fitting = answers.filter((answer) => answer !== undefined).length;
      // ZeroEval keeps the last "#" of GSM8K's "#### 16".
      const right = rows.filter(({ answer }, i) => answers[i] === answer.replace(/^# /, "").trim()).length;
      const share = `${fitting} (${((100 * fitting) / rows.length).toFixed(2)}%)`;
      return {
        Reader,
        "A value": share,
        "With the right answer": right,
        "Time for 1,000": ms((1000 * took) / rows.length),
      };
    }),
  );
} else console.log("\nSet ZEROEVAL to a clone of WildEval/ZeroEval for the table on real replies.");
