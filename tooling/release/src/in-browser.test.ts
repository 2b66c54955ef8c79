import { join } from "node:path";
import { repository } from "@tooling/testing";
import { connectToBrowser, lacksBrowser } from "@tooling/testing/browser";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";

test.skipIf(lacksBrowser("@kit/json-repair/turn"))("a turn streams in Chromium, with no peer", async () => {
  const { outputFiles } = buildSync({
    entryPoints: [join(repository, "packages/json-repair/dist/turn.js")],
    external: ["@huggingface/jinja"],
    bundle: true,
    globalName: "kit",
    write: false,
  });
  const browser = await connectToBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
  const result = await page.evaluate(`(async () => {
    const format = { version: 1, calls: [{ call: { opens: "<|act|>{name}" }, arguments: { as: "json" } }] };
    const tools = { add: { type: "object", properties: { n: { type: "integer" } } } };
    for await (const event of kit.streamTurn('Wait.<|act|>add{"n": "2"}', { format, tools }))
      if (event.type === "end") return event.result.value;
  })()`);
  expect(result).toEqual({ text: "Wait.", reasoning: "", calls: [{ name: "add", arguments: { n: 2 } }] });
});
