import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { scratch } from "@tooling/testing";
import { onTestFinished } from "vitest";

/** Opens it from disk. `trouble` collects requests, dialogs and errors. */
export async function openPage(browser, html, options) {
  const folder = scratch({ "report.html": html, "other.html": "<p>Elsewhere" });
  const [url, elsewhere] = ["report.html", "other.html"].map((file) => pathToFileURL(join(folder, file)).href);
  const page = await browser.newPage(options);
  onTestFinished(() => page.close());
  const trouble = [];
  page.on("request", (request) => ![url, elsewhere].includes(request.url()) && trouble.push(request.url()));
  page.on("console", (message) => trouble.push(message.text()));
  for (const event of ["pageerror", "dialog"]) page.on(event, () => trouble.push(event));
  await page.goto(url);
  return { page, trouble, elsewhere };
}
