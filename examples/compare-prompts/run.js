import { rmSync } from "node:fs";
import { unwrap } from "@kit/core";
import { errorLog, gradeExtraction, resolvePending } from "@kit/log-schema";
import { writeLog } from "@kit/log-schema/node";
import { run } from "../command.js";

const source = "The staging server is https://stage.example at 192.0.2.7, port 2222. Log in as deploy with tulip-4821.";
const expected = {
  userID: "deploy",
  password: "tulip-4821",
  url: "https://stage.example",
  host: "192.0.2.7",
  port: "2222",
};

// A seeded stand-in for a model. The figures show the report, and say nothing about real prompts.
let seed = 5;
function chance(probability) {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647 < probability;
}
function extract(slips) {
  if (chance(slips / 6)) throw new SyntaxError("The reply was not JSON.");
  const fields = {
    ...expected,
    title: chance(slips) ? "Log in" : "Staging server",
    note: "For staging only",
    port: 2222,
  };
  if (chance(2 * slips)) Object.assign(fields, { host: "stage.example", port: chance(0.5) ? null : 2222 });
  if (chance(slips)) fields.password = "tulip-4821.";
  return fields;
}

const logs = Object.entries({ abs: 0.35, persona: 0.3, strict: 0.08 }).flatMap(([algo, slips]) =>
  Array.from({ length: 30 }, () => {
    const attempt = { pattern: "Chat", level: 2, algo, method: "json", language: "en", source };
    try {
      return unwrap(gradeExtraction(extract(slips), expected, attempt));
    } catch (error) {
      return unwrap(errorLog(error, attempt));
    }
  }),
);
// The judge of the free text could be a model or a person.
const judged = unwrap(await resolvePending(logs, ({ value }) => (/staging/i.test(value) ? "correct" : "wrong")));

rmSync("out/prompt-logs", { recursive: true, force: true });
for (const log of judged) unwrap(await writeLog("out/prompt-logs", log));
console.log("Three prompts, thirty simulated runs each.\n");
await run("kit-log", ["summarize", "out/prompt-logs", "--by", "algo", "--out", "out/prompts.html"]);
console.log("Wrote out/prompts.html");
