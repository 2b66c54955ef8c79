import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { printTable } from "@tooling/bench";
import { buildSync } from "esbuild";
import { NAMES } from "./release.js";

/** Just above the sizes of today, so that growth is a decision. */
const MOST_KB_OF_REPAIR = 31;
const MOST_KB_OF_FITTING = 16;

/** In KB. Bundling for a browser fails on any `node:` import. */
function browserSize(project: string, contents: string, external: string[] = []): number {
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: project },
    bundle: true,
    external,
    minify: true,
    platform: "browser",
    format: "esm",
    write: false,
  });
  return Number((gzipSync(outputFiles[0]?.contents ?? "").length / 1000).toFixed(1));
}

/** Prints the size of each main entry. `projectOf` gives a folder in which that package is installed. */
export function checkSizes(projectOf: (name: string) => string): void {
  const json = projectOf("json-repair");
  const repair = browserSize(json, 'export { repairJson, extractJson } from "@kit/json-repair";');
  const fitAdds = (names: string): number => {
    const main = 'export * from "@kit/json-repair";';
    const sizeOf = (code: string): number => browserSize(json, code, ["@cfworker/json-schema"]);
    return Number((sizeOf(`${main} export ${names} from "@kit/json-repair/fit";`) - sizeOf(main)).toFixed(1));
  };
  const fitting = fitAdds("{ fitJson, fitValue }");
  printTable("Bundled for a browser, minified and gzipped", [
    ...NAMES.map((name) => ({
      Entry: `@kit/${name}`,
      KB: browserSize(projectOf(name), `export * from "@kit/${name}";`),
    })),
    { Entry: "repairJson and extractJson alone", KB: repair },
    { Entry: "What fitJson and fitValue add, without the JSON Schema validator", KB: fitting },
    { Entry: "What all of /fit adds, without it", KB: fitAdds("*") },
    {
      Entry: "@kit/json-repair/turn, with no peer",
      KB: browserSize(json, 'export * from "@kit/json-repair/turn";', ["@huggingface/jinja"]),
    },
  ]);
  assert(repair < MOST_KB_OF_REPAIR, `repairJson and extractJson have grown past ${MOST_KB_OF_REPAIR} KB`);
  assert(fitting <= MOST_KB_OF_FITTING, `fitJson and fitValue add more than ${MOST_KB_OF_FITTING} KB`);
}
