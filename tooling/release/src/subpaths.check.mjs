// Gives every subpath a small real job, by `import` and by `require`, in a project that has installed it.
// The arguments are `alone` or `with-peers`, the scope, and the entries.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

const [mode, scope, ...entries] = process.argv.slice(2);
const hasPeers = mode === "with-peers";
const C = "int main(int n, char **v) {\n  char name[8];\n  strcpy(name, v[1]);\n}\n";

function folderWith(files) {
  const folder = resolve(mkdtempSync("job-"));
  for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text);
  return folder;
}

/** Runs a command that asks a model on loopback, which always gives `reply`. It needs the peer openai. */
async function asksModel(command, args, files, reply) {
  let calls = 0;
  const server = createServer((_, response) => {
    calls++;
    const choices = [{ message: { role: "assistant", content: reply }, finish_reason: "stop" }];
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ choices }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const flags = ["--base-url", `http://127.0.0.1:${server.address().port}/v1`, "--model", "m"];
  const [status, stderr] = await new Promise((done) =>
    execFile(resolve("node_modules/.bin", command), [...args, ...flags], { cwd: folderWith(files) }, (error, _, text) =>
      done([error?.code ?? 0, text]),
    ),
  );
  server.close().closeAllConnections();
  assert.deepEqual([status, calls > 0], hasPeers ? [0, true] : [2, false], stderr);
  if (!hasPeers) assert.match(stderr, /npm install openai/);
}

const JOBS = {
  "answer-md/capture"({ captureAnswer }) {
    const capture = (as) => captureAnswer("<p><b>10</b><sup>3</sup></p>", { scope: "p", as }).value.extracted;
    assert.deepEqual([capture("text"), capture("markdown")], ["10^3", "**10**<sup>3</sup>"]);
  },
  async "json-repair/turn"({ learnFormat, readTurn }) {
    assert.equal(readTurn("<think>Hm.</think>[now()]").value.calls[0].name, "now");
    const call = "<go>{{ c.function.name }}{{ c.function.arguments | tojson }}</go>";
    const learning = learnFormat(
      `{% for m in messages %}{{ m.content }}{% for c in m.tool_calls or [] %}${call}{% endfor %}{% endfor %}`,
    );
    if (!hasPeers) return assert.rejects(learning, /npm install @huggingface\/jinja/);
    assert.equal(readTurn("<go>now{}</go>", { format: (await learning).value }).value.calls[0].name, "now");
  },
  "code-extractor/node"({ createExtractor }) {
    const { value } = createExtractor({ root: folderWith({ "a.c": C }) }).listFunctions("a.c");
    assert.equal(value[0].name, "main");
  },
  async "code-extractor/tree-sitter"({ loadLanguage }) {
    const python = loadLanguage("python");
    if (!hasPeers) return assert.rejects(python, /npm install web-tree-sitter @vscode\/tree-sitter-wasm/);
    assert.equal((await python).listFunctions("def f():\n  pass\n").value[0].name, "f");
  },
  "core/tiktoken"({ createTiktokenCounter }) {
    const count = () => createTiktokenCounter("gpt2")("hello world");
    if (hasPeers) assert.equal(count(), 2);
    else assert.throws(count, /npm install js-tiktoken/);
  },
  "json-repair/fit"({ fitJson }) {
    const schema = { type: "object", properties: { n: { type: "number" } } };
    assert.deepEqual(fitJson("{n: '7'}", schema).value, { n: 7 });
  },
  async "log-schema/node"({ runExperiment }) {
    const cases = [{ id: "a", input: "7", expected: { n: 7 } }];
    const plan = { cases, variants: [{ name: "v" }], extract: () => ({ n: 7 }), folder: folderWith({}) };
    assert.equal((await runExperiment(plan)).value[0].expected_fields[0].status, "correct");
    const files = {
      "e.yaml": "cases: cases.jsonl\nschema: { type: object }\nvariants:\n  v:\n    prompt: '{{input}}'\n",
      "cases.jsonl": JSON.stringify(cases[0]),
    };
    await asksModel("kit-log", ["run", "e.yaml"], files, '{"n": 7}');
  },
  async "taint-parser/harness"({ findFlows }) {
    assert.deepEqual(findFlows({ "a.c": C }, { sinks: ["strcpy"] }).value[0].vd, {
      file: "a.c",
      line: 3,
      sink: "strcpy",
    });
    const reply = '{"vulnerability_found":"yes"}\nFINDINGS=[]';
    await asksModel("kit-taint", ["analyze", ".", "--sink", "strcpy"], { "a.c": C }, reply);
  },
  async "taint-parser/trace"({ traceTaint }) {
    const { value, diagnostics } = await traceTaint({ "a.c": C });
    if (hasPeers) assert.equal(value.findings[0].line, 3);
    else assert.equal(diagnostics[0].code, "missing-peer");
  },
  async "test-delta/edit"({ summarizeEdit }) {
    const { readTestRun } = await import(`${scope}/test-delta`);
    const failure = "<failure>TypeError: no\n    at f (a.js:1:1)</failure>";
    const run = readTestRun(`<testsuite><testcase name="t">${failure}</testcase></testsuite>`).value;
    const diff = "--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-before()\n+after()\n";
    assert.match(summarizeEdit(run, diff).value.text, /after\(\)/);
  },
  async "test-delta/node"({ runTests }) {
    // This starts the programs that are built beside the entry: the keeper of the process, and the reporter.
    const cwd = folderWith({ "a.test.cjs": 'require("node:test")("t", () => {});' });
    const { value } = await runTests({ cwd, command: ["node", "--test"] });
    assert.deepEqual([value.status, value.counts.passed], ["passed", 1]);
  },
  async "test-delta/mcp"({ createServer: createMcpServer }) {
    const transport = { start: async () => {}, close: async () => {} };
    const answered = new Promise((done) => Object.assign(transport, { send: async (message) => done(message) }));
    await createMcpServer({ root: "." }).connect(transport);
    transport.onmessage({ jsonrpc: "2.0", id: 1, method: "tools/list" });
    assert((await answered).result.tools.some(({ name }) => name === "get_failure"));
  },
};

for (const entry of entries) {
  const subpath = entry.slice(scope.length + 1);
  if (!subpath.includes("/")) continue;
  assert(JOBS[subpath], `${entry} has no job in the rehearsal`);
  for (const exported of [await import(entry), createRequire(import.meta.url)(entry)]) await JOBS[subpath](exported);
}
