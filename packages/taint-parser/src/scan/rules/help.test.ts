import { unwrap } from "@kit/core";
import { describe, expect, test } from "vitest";
import { traceTaint } from "../../trace/index.js";
import { compileRules } from "./compile-rules.js";
import { pageOf, RULE_HELP } from "./help.js";

test("every built-in rule has its help", () => {
  const names = ["c", "optee"].flatMap((set) => unwrap(compileRules(set)).names);
  expect(RULE_HELP.map(({ id }) => id).sort()).toEqual([...new Set(names)].sort());
});

describe.each(RULE_HELP)("$id", ({ id, summary, description, fix, faulty, right }) => {
  test("its faulty example is found, and its right one is clean", async () => {
    const [found, clean] = [await traceTaint({ "a.c": faulty }), await traceTaint({ "a.c": right })];
    expect(found.value.findings).toMatchObject([{ category: id, meta: { confidence: "high" } }]);
    expect([clean.value.findings, clean.diagnostics]).toEqual([[], []]);
  });

  test("its page says the same", async () => {
    const [{ message }] = (await traceTaint({ "a.c": faulty })).value.findings;
    const code = (text) => `\`\`\`c\n${text}\n\`\`\``;
    const blocks = [
      `# ${id}`,
      `${summary} ${description}`,
      "## Faulty",
      code(faulty),
      `> ${message}`,
      "## Right",
      fix,
      code(right),
      "## When a finding is false",
      `Write \`// kit-ignore ${id}: the reason\` on its line or above it. See [the scan in CI](../ci.md) for that, and for turning a rule off.`,
    ];
    await expect(`${blocks.join("\n\n")}\n`).toMatchFileSnapshot(`../../../${pageOf(id)}`);
  });
});
