import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { example, run } from "../command.js";

// Real replies of SmolLM2-360M-Instruct in llama.cpp, to model-written invoices. They go where `run` keeps what it has
// paid for, so it needs no server. With --base-url, it would ask for those that are not there.
const folder = "out/invoice-logs";
rmSync(folder, { recursive: true, force: true });
mkdirSync(`${folder}/.replies`, { recursive: true });
for (const line of readFileSync(example("invoices/replies.jsonl"), "utf8").trim().split("\n")) {
  const { file, reply } = JSON.parse(line);
  writeFileSync(`${folder}/.replies/${file}`, JSON.stringify(reply));
}

console.log("Three prompts on ten invoices, from the recorded replies of a small model.\n");
await run("kit-log", ["run", example("invoices/experiment.yaml"), "--folder", folder, "--out", "out/invoices.html"]);
