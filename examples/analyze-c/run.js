import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { formatDiagnostics, unwrap } from "@kit/core";
import { findingsReport, renderReport } from "@kit/report";
import { analyzeChains, findFlows } from "@kit/taint-parser/harness";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const files = new Map(readdirSync(new URL("vault", import.meta.url)).map((name) => [name, read(`vault/${name}`)]));

// Model-written replies, each under a phrase of the prompt that it answers. Some are broken,
// one is empty and one names a wrong line. A live model would be called here instead.
const recorded = Object.entries(JSON.parse(read("replies.json")));
async function model(messages) {
  for (const { role, content } of messages.toReversed()) {
    const replies = role === "user" && recorded.find(([phrase]) => content.includes(phrase))?.[1];
    if (replies) return { text: replies.shift() };
  }
  throw new Error("No reply is recorded for this prompt.");
}

const flows = unwrap(findFlows(files, { sinks: ["TEE_MemMove"] }));
const analysis = await analyzeChains({ flows, model, sources: (file) => files.get(file), files: [...files.keys()] });

console.log("A small C application, analysed with recorded, model-written replies.\n");
console.log(`${formatDiagnostics(analysis.diagnostics)}\n`);
for (const { verdict, chain } of analysis.chains) console.log(`${verdict.padEnd(11)} ${chain.join(" > ")}`);
for (const { file, line, message, meta } of analysis.findings)
  console.log(`\n${file}:${line} (${meta.grounding}) ${message}`);
const { tokens, cache } = analysis.statistics;
console.log(`\n${tokens.calls} calls; ${cache.hits} more were saved by the cache.`);

mkdirSync("out", { recursive: true });
writeFileSync("out/vault.html", renderReport(unwrap(findingsReport(analysis)), "html"));
console.log("Wrote out/vault.html");
