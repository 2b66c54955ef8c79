// From an analysis to the bytes of each format, beside JSON.stringify of that analysis; then the page in Chromium.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { unwrap } from "@kit/core";
import { findingsReport, renderReport } from "@kit/report";
import { measure, median, ms, printTable, times } from "@tooling/bench";
import { lacksBrowser, launchBrowser } from "@tooling/testing/browser";
import { sampleFinding } from "../src/samples.test-data.js";

const analysisOf = (count: number): object =>
  JSON.parse(JSON.stringify({ findings: Array.from({ length: count }, (_, i) => sampleFinding(i)) }));
const [small, large] = [analysisOf(10_000), analysisOf(100_000)];
const [smallReport, largeReport] = [unwrap(findingsReport(small)), unwrap(findingsReport(large))];

// Asking for the length in bytes makes the engine join the pieces of each string.
const tasks = (["md", "html", "csv", "json", "sarif"] as const).map(
  (format) =>
    [
      format,
      () => Buffer.byteLength(renderReport(smallReport, format)),
      () => Buffer.byteLength(renderReport(largeReport, format)),
    ] as const,
);
printTable(
  "100,000 findings",
  [["findingsReport", () => findingsReport(small), () => findingsReport(large)] as const, ...tasks].map(
    ([Step, onSmall, onLarge]) => {
      const took = measure(
        { small: onSmall, large: onLarge, native: () => Buffer.byteLength(JSON.stringify(large)) },
        3,
      );
      return {
        Step,
        Time: ms(took.large),
        "÷ JSON.stringify": times(took.large / took.native),
        "÷ 10,000 findings": times(took.large / took.small),
      };
    },
  ),
);

if (!lacksBrowser("the report benchmark")) {
  const folder = mkdtempSync(join(tmpdir(), "kit-"));
  writeFileSync(join(folder, "report.html"), renderReport(smallReport, "html"));
  const browser = await launchBrowser();
  const page = await browser.newPage();
  const steps: Record<string, () => Promise<unknown>> = {
    Open: () => page.goto(pathToFileURL(join(folder, "report.html")).href),
    "First filter": () => page.locator("input").fill("key_7"),
    "Next filter": () => page.locator("input").fill("key_"),
    Sort: () => page.locator('[data-sort="2"]').click(),
  };
  const samples = new Map<string, number[]>();
  for (let round = 0; round < 5; round++) {
    for (const [name, step] of Object.entries(steps)) {
      const start = performance.now();
      await step();
      await page.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))");
      samples.set(name, [...(samples.get(name) ?? []), performance.now() - start]);
    }
  }
  printTable("The page with 10,000 findings, until painted", [
    Object.fromEntries([...samples].map(([name, took]) => [name, ms(median(took))])),
  ]);
  await browser.close();
  rmSync(folder, { recursive: true });
}
