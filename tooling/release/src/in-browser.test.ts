import { join } from "node:path";
import { repository } from "@tooling/testing";
import { connectToBrowser, lacksBrowser } from "@tooling/testing/browser";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";

/** The bundle of this entry is its `kit`. */
async function pageWith(entry) {
  const { outputFiles } = buildSync({
    entryPoints: [join(repository, entry)],
    external: ["@huggingface/jinja"],
    bundle: true,
    globalName: "kit",
    write: false,
  });
  const browser = await connectToBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
  return page;
}

test.skipIf(lacksBrowser("@kit/json-repair/turn"))("a turn streams in Chromium, with no peer", async () => {
  const page = await pageWith("packages/json-repair/dist/turn.js");
  const result = await page.evaluate(`(async () => {
    const format = { version: 1, calls: [{ call: { opens: "<|act|>{name}" }, arguments: { as: "json" } }] };
    const tools = { add: { type: "object", properties: { n: { type: "integer" } } } };
    for await (const event of kit.streamTurn('Wait.<|act|>add{"n": "2"}', { format, tools }))
      if (event.type === "end") return event.result.value;
  })()`);
  expect(result).toEqual({ text: "Wait.", reasoning: "", calls: [{ name: "add", arguments: { n: 2 } }] });
});

test.skipIf(lacksBrowser("@kit/answer-md/capture"))("Markdown is captured in Chromium", async () => {
  const page = await pageWith("packages/answer-md/dist/capture.js");
  const captured = await page.evaluate(`kit.captureAnswer("<p>A <b>b</b>", { scope: "p", as: "markdown" })`);
  expect(captured.value.extracted).toBe("A **b**");
});
