import { estimateTokens } from "@kit/core";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { commandOf } from "@tooling/testing";
import { expect, onTestFinished, test } from "vitest";
import { BAD_SUM, project, SHOP } from "../test-projects.js";

async function connect(options) {
  const twins =
    'import { test } from "node:test";\nimport { total } from "./cart.js";\nfor (const n of [1, 2]) test("twin " + n, () => total([1]) === 1 || total());';
  const cwd = project({ ...SHOP, "twins.test.js": twins }, { "cart.js": BAD_SUM });
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [commandOf("test-delta"), "mcp", "--allow-run"], cwd }),
  );
  onTestFinished(() => client.close());
  return (name, args, options) => client.callTool({ name, arguments: args }, options);
}

test("a client pinned to 2026-07-28 gets the brief in both contents, within max_tokens", async () => {
  const call = await connect({ versionNegotiation: { mode: { pin: "2026-07-28" } } });
  const progress = [];
  const onprogress = ({ message }) => progress.push(message);
  const { content, structuredContent } = await call("run_tests", { prove: true }, { onprogress });
  expect(progress.slice(0, 3)).toEqual([
    expect.stringMatching(/^\*\*FAILED(?![\s\S]*suspect)/),
    expect.stringContaining("(by coverage)"),
    expect.stringMatching(/^Rerun 1/),
  ]);
  expect(structuredContent).toMatchObject({
    brief: content[0].text,
    groups: [{ count: 3, change: { file: "cart.js", line: 2, evidence: "proved" } }],
  });
  for (const most of [50, 120]) {
    const short = (await call("run_tests", { max_tokens: most })).structuredContent;
    expect(short.brief).toContain("FAILED");
    expect(estimateTokens(JSON.stringify(short))).toBeLessThanOrEqual(most);
  }

  const { text } = (await call("get_failure", { group: 1 })).content[0];
  expect(text.match(/at total/g)).toHaveLength(1);
  expect(text).toContain("The same for `twins.test.js > twin 2`");
  expect(text).not.toContain("node:internal");
  const short = (await call("get_failure", { group: 1, max_tokens: 100 })).content[0].text;
  expect([estimateTokens(short) <= 100, short]).toEqual([true, expect.stringMatching(/TypeError[\s\S]*Left out/)]);
});

test("a client chooses tests, and never a flag, a command or a file outside", async () => {
  const call = await connect();
  const chosen = async (...tests) => (await call("run_tests", { tests })).structuredContent;
  expect(await chosen("cart.test.js > shouts")).toMatchObject({ status: "passed", counts: { passed: 1, skipped: 0 } });
  expect(await chosen("cart.test.js")).toMatchObject({ status: "failed", counts: { passed: 2, failed: 1 } });
  expect(await chosen("cart.test.js > shouts", "cart.test.js > no such test")).toMatchObject({ status: "incomplete" });
  for (const args of [{ tests: ["--import=./cart.js"] }, { tests: ["../other.test.js"] }, { command: ["node", "-v"] }])
    expect(await call("run_tests", args)).toMatchObject({ isError: true });
});
