import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Each `js` block of a page that a `text` block follows, with that text as what it must print. */
export function readmeExamples(folder: string, page = "README.md"): { code: string; output: string }[] {
  const blocks = readFileSync(join(folder, page), "utf8").matchAll(
    /^```js\n((?:(?!```).*\n)*)```\n\n(`{3,})text\n([\s\S]*?)^\2$/gm,
  );
  return [...blocks].map(([, code = "", , output = ""]) => ({ code, output }));
}
