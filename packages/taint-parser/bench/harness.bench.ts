// What the prefix cache saves and what grounding restores on sqlite3.c, and how the harness grows.
import { readFileSync } from "node:fs";
import { indexSource } from "@kit/code-extractor";
import { type Finding, unwrap } from "@kit/core";
import { groundFindings } from "@kit/taint-parser";
import { type Analysis, analyzeChains, findFlows, type Model } from "@kit/taint-parser/harness";
import { measure, ms, percent, printTable, sqlitePath, times } from "@tooling/bench";

const sqlite = readFileSync(sqlitePath(), "utf8");
const sources = (): string => sqlite;
const model: Model = async () => ({ text: '{"vulnerability_found":"no"}\nFINDINGS={"items":[]}' });
const share = (part: number, whole: number): string => `${part} of ${whole} (${percent(part / whole)})`;

const flows = unwrap(findFlows({ "sqlite3.c": sqlite }, { sinks: ["memcpy"], maxChains: 500 }));
const rows = [];
for (const cache of [false, undefined] as const) {
  const { chains, statistics } = await analyzeChains({ flows, model, sources, cache });
  const judged = chains.filter(({ verdict }) => verdict === "safe").length;
  rows.push({
    Cache: cache === false ? "off" : "on",
    "Chains judged": judged,
    Calls: statistics.tokens?.calls ?? 0,
    "Input tokens": statistics.tokens?.input ?? 0,
  });
}
printTable("Chains to memcpy in sqlite3.c", rows);

const index = unwrap(indexSource(sqlite));
const lines = sqlite.split("\n");
const squeeze = (code: string): string => code.replace(/\s/g, "");
const calls = unwrap(index.findCalls()).filter(({ caller }, i) => caller && i % 10 === 0);
const claims = calls.flatMap(({ caller = "", callee, line }, i) => {
  const excerpt = lines[line - 1]?.trim() ?? "";
  const body = squeeze(unwrap(index.extractFunction({ line })).text);
  const finding: Finding = {
    id: "",
    chain: [],
    function: caller,
    sink_function: callee,
    category: "other",
    file: "sqlite3.c",
    message: "",
    phase: "end",
    line: line + (i % 2 ? 1 : -1) * (1 + (i % 10)),
    rule_matches: { rule_id: [], others: [] },
    meta: { code_excerpt: excerpt },
  };
  return body.split(squeeze(excerpt)).length === 2 ? { finding, line } : [];
});
const restored = groundFindings(
  claims.map(({ finding }) => finding),
  sources,
).filter(({ line }, i) => line === claims[i]?.line);
// The real line, claimed at its true place, with one more argument in its call.
const invented = claims.map(({ finding, line }) => {
  const excerpt = finding.meta.code_excerpt?.replace(new RegExp(`\\b${finding.sink_function}\\s*\\(`), "$&nExtra, ");
  return { ...finding, line, meta: { code_excerpt: excerpt } };
});
const accepted = groundFindings(invented, sources).filter(({ meta }) => meta.grounding !== "not-found");
printTable("Grounding", [
  {
    "Shifted lines restored": share(restored.length, claims.length),
    "Invented excerpts accepted": share(accepted.length, invented.length),
  },
]);

async function timed(count: number): Promise<{ took: number; analysis: Analysis }> {
  const leaves = Array.from({ length: count }, (_, i) => `void leaf${i}(char *p) {\n  memcpy(buffer, p, ${i});\n}`);
  const groups = Array.from(
    { length: count / 100 },
    (_, g) =>
      `void group${g}(char *p) { ${Array.from({ length: 100 }, (_, i) => `leaf${100 * g + i}(p);`).join("\n")} }`,
  );
  const source = [...leaves, ...groups].join("\n");
  const start = performance.now();
  const found = unwrap(findFlows({ "a.c": source }, { sinks: ["memcpy"], maxChains: count }));
  const analysis = await analyzeChains({ flows: found, model, sources: () => source, cache: { maxBytes: 2 ** 20 } });
  return { took: performance.now() - start, analysis };
}
await timed(1000);
const [small, large] = [await timed(1000), await timed(10_000)];
const { tokens, cache } = large.analysis.statistics;
printTable("10,000 chains with an instant model", [
  {
    Time: ms(large.took),
    "÷ 1,000 chains": times(large.took / small.took),
    Calls: tokens?.calls ?? 0,
    "Cache bytes, of 1,048,576": cache?.bytes ?? 0,
  },
]);

/** Every class has a `run()` that calls another object's, and so may call all the others. */
function classes(count: number): Record<string, string> {
  const method = "void run(char *p) { next->run(p); memcpy(buffer, p, 8); }";
  return { "a.cpp": Array.from({ length: count }, (_, i) => `struct C${i} { ${method} };`).join("\n") };
}
const [few, many] = [classes(300), classes(3000)];
const took = measure({
  few: () => findFlows(few, { sinks: ["memcpy"], maxChains: 300 }),
  many: () => findFlows(many, { sinks: ["memcpy"], maxChains: 3000 }),
});
printTable("findFlows on 3,000 classes with a run()", [
  { Time: ms(took.many), "÷ 300 classes": times(took.many / took.few) },
]);
