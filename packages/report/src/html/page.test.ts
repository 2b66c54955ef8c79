import { createHash } from "node:crypto";
import { unwrap } from "@kit/core";
import { connectToBrowser, lacksBrowser } from "@tooling/testing/browser";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { findingsReport, parseReport, renderReport } from "../index.js";
import { everySection, HOSTILE, sampleFinding } from "../samples.test-data.js";
import { openPage } from "./open-page.test-helpers.js";
import { SCRIPT, SCRIPT_HASH } from "./script.js";

test("the policy names the script by its hash", () => {
  expect(SCRIPT_HASH).toBe(createHash("sha256").update(SCRIPT).digest("base64"));
});

describe.skipIf(lacksBrowser("@kit/report"))("in Chromium", () => {
  let browser;
  beforeAll(async () => {
    browser = await connectToBrowser();
  }, 60_000);
  afterAll(() => browser.close());

  const open = (html, options) => openPage(browser, html, options);
  const pageOf = (count) =>
    renderReport(
      unwrap(findingsReport({ findings: Array.from({ length: count }, (_, i) => sampleFinding(i)) })),
      "html",
    );

  test("a table sorts by keyboard and filters", async () => {
    const { page, trouble } = await open(renderReport(everySection(String), "html"));
    const names = () => page.locator("tbody[data-rows] td:first-child").allTextContents();
    await page.getByRole("button", { name: "Score" }).press("Enter");
    expect(await names()).toEqual(["alpha", "gamma", "beta"]);
    await page.getByRole("button", { name: "Score" }).click();
    expect(await names()).toEqual(["beta", "gamma", "alpha"]);
    await page.getByLabel("Filter Runs").fill("MM");
    expect([await names(), trouble]).toEqual([["gamma"], []]);
  });

  test("findings page, filter, sort, and open on their code", async () => {
    const { page, trouble } = await open(pageOf(300));
    const rows = page.locator(".findings details");
    expect(await rows.count()).toBe(100);
    await page.getByRole("button", { name: "Show more" }).click();
    expect(await rows.count()).toBe(300);
    await page.getByLabel("Choose among severities").selectOption("low");
    await page.getByLabel("Filter findings").fill("file2.c");
    await page.getByRole("button", { name: "Place" }).dblclick();
    expect(await rows.locator(".place").allTextContents()).toEqual([
      "ta/file2.c:212",
      "ta/file2.c:112",
      "ta/file2.c:12",
    ]);
    await rows.first().locator("summary").press("Enter");
    expect([await rows.first().locator("mark").innerText(), trouble]).toEqual([
      expect.stringMatching(/^212\tTEE_MemMove\(key_202,/),
      [],
    ]);
  });

  test("a matrix pages, sorts and filters, and a cell opens with one click, past the first page too", async () => {
    const rows = Array.from({ length: 250 }, (_, i) => `case-${i}`);
    const details = (i) => [{ rows: [{ cells: [`got-${i}-x`, HOSTILE[1]] }], text: '</noscript><div class="row">' }];
    const cells = rows.map((_, i) => [{ value: i / 250, details: details(i) }, null]);
    const section = { kind: "matrix", unit: "percent", rows, columns: ["A", "B"], detail_columns: ["x", "y"], cells };
    const report = unwrap(parseReport(renderReport({ title: "", sections: [section] }, "json")));
    const { page, trouble } = await open(renderReport(report, "html"));
    expect([report.version, await page.locator(".row").count()]).toEqual([2, 100]);
    await page.getByRole("button", { name: "A", exact: true }).dblclick();
    await page.locator(".row > span > button").first().click();
    expect(await page.locator("[popover]:visible :is(td, code)").allTextContents()).toEqual([
      ...["got-249-x", HOSTILE[1], '</noscript><div class="row">'],
    ]);
    await page.keyboard.press("Escape");
    await page.getByLabel("Filter rows").fill("got-7-x");
    expect([await page.locator(".row > :first-child").allTextContents(), trouble]).toEqual([["case-7"], []]);
  });

  test("a cell opens with its row's image, and on a phone its last two columns stay side by side", async () => {
    const pixel = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";
    const cell = {
      value: 0.5,
      details: [{ rows: [{ cells: ["items[0].description", "wrong", "a".repeat(90), "b".repeat(90)] }] }],
    };
    const matrix = { kind: "matrix", unit: "percent", rows: ["near", "far"], columns: ["A"], cells: [[cell], [cell]] };
    const sections = [
      { kind: "heatmap", unit: "percent", higher_is_better: true, rows: ["total"], columns: ["A"], values: [[0.5]] },
      { ...matrix, detail_columns: ["Field", "Status", "Expected", "Got"], row_images: [pixel, "//127.0.0.1:9/a.png"] },
    ];
    const { page, trouble } = await open(renderReport({ title: "", sections }, "html"), {
      viewport: { width: 390, height: 800 },
    });
    const colourOf = (locator) => locator.evaluate((element) => getComputedStyle(element).backgroundColor);
    expect(await colourOf(page.locator(".heat b"))).toBe(await colourOf(page.getByTitle("near / A")));
    await page.getByTitle("near / A").click();
    const opened = page.locator("[popover]:visible");
    await expect.poll(() => opened.locator("img").evaluate((image) => image.naturalWidth)).toBe(1);
    const [expected, got] = await Promise.all([2, 3].map((at) => opened.locator("td").nth(at).boundingBox()));
    expect([expected.y, expected.width > 150, got.x + got.width <= 390]).toEqual([got.y, true, true]);
    expect([await page.locator("img[src^='//']").count(), trouble]).toEqual([0, []]);
  });

  test("without scripts every finding is there and opens", async () => {
    const { page } = await open(pageOf(150), { javaScriptEnabled: false });
    await page.locator(".findings summary").nth(149).click();
    expect([await page.locator("mark:visible").count(), await page.locator("input:visible").count()]).toEqual([1, 0]);
  });

  test("hostile text stays text, and the page keeps to a phone's width", async () => {
    const text = `${HOSTILE.join(" ").replaceAll("\r", "")} 入力の長さ ${"very/long/path/".repeat(20)}`;
    const { page, trouble } = await open(
      renderReport(
        everySection(() => text),
        "html",
      ),
      { viewport: { width: 390, height: 800 } },
    );
    await page.locator(".findings summary").first().click();
    for (const selector of ["h1", ".verdict", ".message", ".heat th", ".bars span", ".findings code"])
      expect(await page.locator(selector).first().textContent()).toBe(text);
    expect(await page.locator("body").locator("script, img, a:not([href^='#f-'])").count()).toBe(0);
    expect([await page.evaluate("document.documentElement.scrollWidth"), trouble]).toEqual([390, []]);
  });

  test("the policy stops any other script", async () => {
    const { page, trouble } = await open(pageOf(1).replace("<main>", "<script>document.title = 'ran'</script><main>"));
    expect([await page.title(), trouble]).toEqual([
      "Findings report",
      [expect.stringContaining("Content Security Policy")],
    ]);
  });
});
