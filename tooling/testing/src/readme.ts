import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Each `js` block of a README that a `text` block follows, with that text as what it must print. */
export function readmeExamples(folder: string): { code: string; output: string }[] {
  const blocks = readFileSync(join(folder, "README.md"), "utf8").matchAll(
    /^```js\n((?:(?!```).*\n)*)```\n\n(`{3,})text\n([\s\S]*?)^\2$/gm,
  );
  return [...blocks].map(([, code = "", , output = ""]) => ({ code, output }));
}
