import { spawnSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { commandOf, runBuilt, scratch } from "@tooling/testing";
import { expect, onTestFinished, test } from "vitest";
import { project, SHOP } from "../test-projects.js";

const report = (outcome) => ({
  tests: [
    {
      nodeid: "t.py::a",
      outcome,
      call: { outcome, longrepr: "E   KeyError: 'x'\n\napp.py:3: KeyError", stdout: "hello" },
    },
  ],
});
const files = {
  "red.json": JSON.stringify(report("failed")),
  "green.json": JSON.stringify(report("passed")),
  "cut.json": '{"tests":[',
  "other.json": "{}",
};

test("the command keeps a history, and fails on what it is told to", () => {
  const cwd = scratch(files);
  const run = (...args) => runBuilt("test-delta", args, { cwd });
  expect(
    ["red", "green", "red"].map((name) => run(`${name}.json`, "--history", "--fail-on", "regression").status),
  ).toEqual([0, 0, 1]);
  expect([
    run("red.json").status,
    run("red.json", "--fail-on", "failure").status,
    run("red.json", "--detail", "4").status,
  ]).toEqual([0, 1, 2]);
  expect(run("green.json", "cut.json")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/INCOMPLETE.*1 passed. 1 of 2 reports/),
  });
});

test("the official MCP client goes through fail, fix and regress, and the server outlives bad reports", async () => {
  const client = new Client({ name: "test", version: "1" });
  const protocolErrors = [];
  client.onerror = (error) => protocolErrors.push(error);
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [commandOf("test-delta"), "mcp"],
      cwd: scratch(files),
    }),
  );
  onTestFinished(() => client.close());
  const analyze = (args) => client.callTool({ name: "analyze_test_results", arguments: args });
  const all = { enable_delta_analysis: true, enable_error_grouping: true };

  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["analyze_test_results", "get_failure"]);
  expect((await analyze({ report_path: "red.json", ...all })).structuredContent).toMatchObject({
    newly_failed: ["t.py::a"],
    groups: [{ pattern: "KeyError: 'x'", count: 1, affected_modules: ["t.py"] }],
  });
  expect((await analyze({ report: report("passed"), ...all })).structuredContent).toMatchObject({
    newly_passed: ["t.py::a"],
    improvement_rate: 1,
  });
  for (const [path, cause] of [
    ["none.json", "no such file"],
    ["cut.json", "cut off"],
    ["other.json", "unknown-format"],
    ["../red.json", "outside-root"],
  ]) {
    expect(await analyze({ report_path: path })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining(cause) }],
    });
  }
  expect((await analyze({ report: files["red.json"], ...all })).structuredContent.regression).toEqual(["t.py::a"]);
  expect((await analyze({ report_path: "red.json" })).content[0].text).toBe(
    "**FAILED**: 1 failed, 0 passed.\n- `t.py::a`: `KeyError: 'x'`",
  );
  expect((await client.callTool({ name: "get_failure", arguments: { group: 1 } })).content[0].text).toMatch(
    /app.py:3[\s\S]*hello/,
  );
  expect(protocolErrors).toEqual([]);
});

test("nothing that run loads listens for SIGTERM, which would go unheeded while Kit computes", () => {
  const tell = 'process.on("exit", () => console.error("listeners", process.listenerCount("SIGTERM")))';
  const args = ["--import", `data:text/javascript,${tell}`, commandOf("test-delta"), "run"];
  const { stderr } = spawnSync(process.execPath, args, { cwd: project(SHOP), encoding: "utf8" });
  expect(stderr).toBe("listeners 0\n");
});
