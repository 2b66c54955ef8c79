// Small projects in git, for the tests that run the built command on the real runners.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratch } from "@tooling/testing";
import { callCommand } from "@tooling/testing/call-command";

type Files = Record<string, string | Buffer | null>;

export function git(cwd: string, ...args: string[]): string {
  return execFileSync("git", ["-c", "user.name=Kit", "-c", "user.email=kit@example.com", ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  });
}

/** `null` deletes a file. */
export function write(root: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    if (content === null) rmSync(join(root, name));
    else writeFileSync(join(root, name), content);
  }
}

/** `committed`, with `edit` on top of it in the working tree. */
export function project(committed: Files, edit: Files = {}): string {
  const root = scratch({ "package.json": '{ "type": "module" }' });
  write(root, committed);
  git(root, "init");
  git(root, "add", ".");
  git(root, "commit", "-m", "Start");
  write(root, edit);
  return root;
}

/** The summary of `kit-test-delta run`, with the command's own exit code. */
export async function run(cwd: string, ...args: string[]): Promise<Record<string, unknown>> {
  const { status, stdout, stderr } = await callCommand("test-delta", ["run", "--json", ...args], { cwd });
  return { ...(stdout && JSON.parse(stdout)), exit: status, stderr };
}

/** A file for node:test. Each entry is a title, and an expression over the module `m` that must be true. */
export function testsOf(module: string, cases: Record<string, string>): string {
  const tests = Object.entries(cases).map(
    ([title, check]) => `test(${JSON.stringify(title)}, async () => {\n  assert.ok(${check});\n});`,
  );
  return [
    `import assert from "node:assert";`,
    `import { test } from "node:test";`,
    `import * as m from "${module}";`,
    ...tests,
    "",
  ].join("\n");
}

export const CART = `export function total(prices) {
  return prices.reduce((sum, price) => sum + price, 0);
}

export function label(name) {
  return name.toUpperCase();
}

export function fee(weight) {
  return weight * 2;
}
`;
export const CART_TESTS = { adds: "m.total([1, 2]) === 3", shouts: 'm.label("a") === "A"', weighs: "m.fee(2) === 4" };
export const SHOP = { "cart.js": CART, "cart.test.js": testsOf("./cart.js", CART_TESTS) };
export const BAD_SUM = CART.replace("sum + price", "sum - price");
