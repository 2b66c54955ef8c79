import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { repository, scratch } from "@tooling/testing";
import { readmeExamples } from "@tooling/testing/readme";
import { expect, test } from "vitest";

const FRONT_PAGE = readFileSync(join(repository, "README.md"), "utf8");
/** What the front page shows in the block after a command's. */
const shownAfter = (command) => /```\n\n```\w+\n([\s\S]*?)```/.exec(FRONT_PAGE.slice(FRONT_PAGE.indexOf(command)))[1];

function runExample(name) {
  const cwd = scratch();
  const stdout = execFileSync(process.execPath, [join(import.meta.dirname, name, "run.js")], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  });
  return { stdout, read: (file) => readFileSync(join(cwd, "out", file), "utf8") };
}

test("read-replies prints its findings and writes a report", () => {
  const { stdout, read } = runExample("read-replies");
  expect(stdout).toContain("keys.c:31 weak_input_validation len is never compared");
  expect(read("replies.md")).toContain("2 findings. 2 of 3 chains judged vulnerable. 1 chain is inconclusive");
});

test("analyze-c repairs, retries, moves a wrong line and writes a page", () => {
  const { stdout, read } = runExample("analyze-c");
  expect(stdout).toMatch(/retried[\s\S]*safe .*set_label[\s\S]*keys.c:12 \(moved\)[\s\S]*12 calls; 3 more/);
  expect(read("vault.html")).toContain("2 findings. 2 of 3 chains judged vulnerable.");
});

test("scan-c finds both faults with no model, and its page has their paths", () => {
  const { stdout, read } = runExample("scan-c");
  expect(stdout).toMatch(/keys.c:12 weak_input_validation[\s\S]*keys.c:20 unencrypted_output[\s\S]*2 findings in/);
  expect(stdout).toContain(shownAfter("npx kit-taint scan"));
  expect(read("scan.html")).toMatch(/<ol class="path".*it goes into length.*size_t length = params/);
});

test("test-run shows one cause before, and a fix and a regression after", () => {
  expect(runExample("test-run").stdout).toMatch(
    /4 failed, 2 passed; 1 cause[\s\S]*4 fixed, 1 newly failing \(1 regression\)/,
  );
});

test("find-the-line suspects and then proves the two bugs, and not the harmless change", () => {
  const { stdout } = runExample("find-the-line");
  expect(stdout.replace(/ Since the last run.*/, "")).toContain(shownAfter("npx kit-test-delta run"));
  const blamed = stdout.match(/(?:suspect|proved)\*\* `cart.js:\d+/g);
  expect(blamed.join().replaceAll("** `cart.js:", " ")).toBe("suspect 4,suspect 12,proved 4,proved 12");
});

test("compare-prompts writes a page with its verdict, bars and heat map, and no secret", () => {
  const page = runExample("compare-prompts").read("prompts.html");
  expect(page).toMatch(/strict is better than[\s\S]*class="bars"[\s\S]*class="heat"/);
  expect(page).not.toContain("tulip");
});

test("invoices names the best prompt, and its page has each wrong field but no secret", () => {
  const { stdout, read } = runExample("invoices");
  expect(stdout).toContain("keys is better than example");
  expect(read("invoices.html")).toMatch(/<td>total<\/td><td>wrong<\/td><td>1188<[\s\S]*This is a schema/);
  expect(read("invoices.html")).not.toMatch(/XX\d\d/);
});

test("capture-answer exports the VALID answer alone", () => {
  expect(runExample("capture-answer").stdout).toMatch(
    /q1.md: VALID[\s\S]*q2.md: INVALID \(ui-noise\)\n.*\n.*"answer":"Permits last one year."}\n$/,
  );
});

const folders = [".", ...readdirSync(join(repository, "packages")).map((name) => `packages/${name}`)];
const pagesIn = (folder) => [
  "README.md",
  ...(existsSync(join(repository, folder, "docs")) ? readdirSync(join(repository, folder, "docs")) : [])
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
];
const examples = folders.flatMap((folder) =>
  pagesIn(folder).flatMap((page) =>
    readmeExamples(join(repository, folder), page).map((example, i) => ({
      ...example,
      folder,
      name: `${folder}/${page}, example ${i + 1}`,
    })),
  ),
);

test("every README has an example that is run", () => {
  expect([...new Set(examples.map(({ folder }) => folder))]).toEqual(folders);
});

test.each(examples)("$name", ({ folder, code, output }) => {
  const cwd = folder === "." ? import.meta.dirname : join(repository, folder);
  const env = { ...process.env, NO_COLOR: "1", FORCE_COLOR: undefined };
  expect(execFileSync(process.execPath, ["--input-type=module"], { cwd, env, input: code, encoding: "utf8" })).toBe(
    output,
  );
});
