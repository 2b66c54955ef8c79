import { unwrap } from "@kit/core";
import { connectToBrowser, lacksBrowser } from "@tooling/testing/browser";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { findingsReport, renderReport } from "../index.js";
import { sampleFinding } from "../samples.test-data.js";
import { openPage } from "./open-page.test-helpers.js";

/** 60 files with 3 findings each, whose data all passes the first. */
const findings = Array.from({ length: 180 }, (_, i) => {
  const step = { file: "src/f0.c", line: 1, function: "enter", note: "it is passed on", code: "load(params);" };
  const { meta } = sampleFinding(i);
  const confidence = i < 90 ? "high" : "low";
  return sampleFinding(i, {
    file: `src/f${i % 60}.c`,
    meta: { code: meta.code, severity: confidence, confidence, data_path: [step] },
  });
});
const diagnostics = Array.from({ length: 31 }, (_, i) => ({
  code: "simplified",
  severity: "warning",
  message: `load_${i} was followed only in part, so findings that go through it may be missed.`,
  file: "src/a/rather/long/path/to/object.c",
  line: i + 1,
}));
const help = {
  id: "weak_input_validation",
  summary: "Too far.",
  description: "",
  fix: "Check.",
  faulty: "a();",
  right: "b();",
  page: "p.md",
};
const analysis = {
  findings,
  diagnostics,
  rule_help: [help],
  source_folder: "ta",
  statistics: { trace: { files: 60, functions: 200, followed: 200 } },
};
const HTML = renderReport(unwrap(findingsReport(analysis)), "html");

describe.skipIf(lacksBrowser("a scan's page")).each([
  ["a desktop", { width: 1280, height: 720 }],
  ["a phone", { width: 390, height: 700 }],
])("on %s", { timeout: 30_000 }, (_, viewport) => {
  let browser;
  beforeAll(async () => {
    browser = await connectToBrowser();
  }, 60_000);
  afterAll(() => browser.close());
  async function open() {
    const opened = await openPage(browser, HTML, { viewport });
    return {
      ...opened,
      rows: opened.page.locator(".findings details"),
      filter: opened.page.getByLabel("Filter findings"),
    };
  }
  const isOnScreen = (locator) =>
    locator.evaluate((element) => {
      const { top, left, right } = element.getBoundingClientRect();
      return top > -2 && top < innerHeight && left >= 0 && right <= innerWidth;
    });

  test("the first screen says what was followed, and leads to diagnostics that fit", async () => {
    const { page, trouble } = await open();
    for (const words of ["31 functions were followed only in part", "Scanned 60 files in ta."])
      expect(await isOnScreen(page.getByText(words))).toBe(true);
    expect(
      await page
        .locator(".findings, .charts, .tools")
        .getByText(/severit/i)
        .count(),
    ).toBe(0);
    expect(await page.getByRole("button", { name: "Confidence" }).isVisible()).toBe(true);
    await page.getByRole("link", { name: "see 31 diagnostics" }).click();
    for (const cell of await page.locator("tbody tr:first-child td").all()) expect(await isOnScreen(cell)).toBe(true);
    expect([await page.evaluate("document.documentElement.scrollWidth"), trouble]).toEqual([viewport.width, []]);
  });

  test("a file is found by the filter and the menu, and both survive Back", async () => {
    const { page, rows, filter, elsewhere } = await open();
    await filter.fill("src/f0.c");
    expect(await rows.count()).toBe(3);
    await filter.fill("high");
    await page.getByLabel("Choose among files").selectOption("src/f1.c");
    await page.getByRole("button", { name: "Place" }).dblclick();
    const view = async () => [await filter.inputValue(), await rows.locator(".place").allTextContents()];
    expect(await view()).toEqual(["high", ["src/f1.c:71", "src/f1.c:11"]]);
    await page.goto(elsewhere);
    await page.goBack();
    expect(await view()).toEqual(["high", ["src/f1.c:71", "src/f1.c:11"]]);
  });

  test("a finding's link opens it, past the first page and through a filter, and it links to its rule", async () => {
    const { page, rows, filter, elsewhere, trouble } = await open();
    await filter.fill("load_177");
    await rows.getByLabel("Link to this finding").click();
    const link = page.url();
    const opened = page.locator(".findings details[open]");
    await page.goto(elsewhere);
    await page.goto(link);
    expect([await opened.locator(".place").innerText(), await isOnScreen(opened)]).toEqual(["src/f57.c:187", true]);
    await opened.getByRole("link", { name: "how to fix it" }).click();
    expect(await isOnScreen(page.getByText("Too far."))).toBe(true);
    await filter.fill("src/f0.c");
    await page.goto(link);
    await expect.poll(() => filter.inputValue()).toBe("");
    await page.goBack();
    await expect.poll(() => rows.count()).toBe(3);
    expect(trouble).toEqual([]);
  });

  test("Show more moves the focus to the first new row", async () => {
    const { page } = await open();
    await page.getByRole("button", { name: "Show more" }).press("Enter");
    expect(await page.locator(":focus .place").innerText()).toBe("src/f40.c:110");
  });

  test("it prints every finding open, and is as before afterwards", async () => {
    const { page, rows } = await open();
    await page.emulateMedia({ media: "print" });
    await expect.poll(() => page.locator(".path:visible").count()).toBe(180);
    await page.emulateMedia({ media: "screen" });
    await expect.poll(async () => [await rows.count(), await page.locator(".path:visible").count()]).toEqual([100, 0]);
  });
});
