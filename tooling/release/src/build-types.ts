// Writes the types of every package to its dist folder. One compiler serves all, where tsup would start one for each.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { rollup } from "rollup";
import { dts } from "rollup-plugin-dts";
import ts from "typescript";

const entriesOf = (name: string): [entry: string, source: string][] =>
  Object.keys(JSON.parse(readFileSync(`packages/${name}/package.json`, "utf8")).exports)
    .filter((subpath) => subpath !== "./package.json")
    .map((subpath) => [subpath.slice(2) || "index", join("packages", name, "src", subpath, "index")]);

const names = readdirSync("packages");
const outDir = mkdtempSync(join(tmpdir(), "kit-types-"));
try {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
  // `npm run typecheck` checks the source. Checking it here too would double the time of a build.
  const emitting = { noCheck: true, noEmit: false, declaration: true, emitDeclarationOnly: true, rootDir: ".", outDir };
  const sources = names.flatMap(entriesOf).map(([, source]) => `${source}.ts`);
  const { diagnostics } = ts.createProgram(sources, { ...options, ...emitting }).emit();
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));

  for (const name of names) {
    const input = Object.fromEntries(entriesOf(name).map(([entry, source]) => [entry, join(outDir, `${source}.d.ts`)]));
    const external = (id: string): boolean => !id.startsWith(".") && !id.startsWith(outDir);
    const bundle = await rollup({ input, external, plugins: [dts()], logLevel: "silent" });
    for (const ending of ["d.ts", "d.cts"])
      await bundle.write({
        dir: `packages/${name}/dist`,
        entryFileNames: `[name].${ending}`,
        chunkFileNames: (chunk) => `${basename(chunk.name, ".d")}-[hash].${ending}`,
      });
  }
} finally {
  rmSync(outDir, { recursive: true, force: true });
}
