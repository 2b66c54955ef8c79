// The build of every package, run from that package's folder. Its package.json says what to build:
// the export "." is src/index.ts, "./name" is src/name/index.ts, and `bin.js` runs src/cli/index.ts.
// Each file in src/programs is one that is started or loaded by its path. Types come from tooling/release/src/build-types.ts.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { defineConfig, type Options } from "tsup";

const manifest: { exports: Record<string, unknown>; bin?: unknown; version: string; homepage?: string } = JSON.parse(
  readFileSync("package.json", "utf8"),
);
const entry: Record<string, string> = Object.fromEntries(
  Object.keys(manifest.exports)
    .filter((subpath) => subpath !== "./package.json")
    .map((subpath) => [subpath.slice(2) || "index", `src/${subpath}/index.ts`]),
);
const shared: Options = {
  tsconfig: "../../tsconfig.base.json",
  target: "node20",
  removeNodeProtocol: false,
  define: { PACKAGE_VERSION: JSON.stringify(manifest.version), PACKAGE_URL: JSON.stringify(manifest.homepage ?? "") },
  external: [/^#/, /^@kit\//],
  silent: true,
};
const library: Options = { ...shared, entry, format: ["esm", "cjs"], shims: true };
const programs = existsSync("src/programs") ? readdirSync("src/programs") : [];
const programsEndingIn = (ending: string): Record<string, string> =>
  Object.fromEntries(
    programs
      .filter((file) => file.slice(file.indexOf(".")) === ending)
      .map((file) => [file.slice(0, -ending.length), `src/programs/${file}`]),
  );
const command: Options = {
  ...shared,
  entry: { cli: "src/cli/index.ts", ...programsEndingIn(".ts") },
  format: "esm",
  splitting: false,
};
const required: Options = { ...shared, entry: programsEndingIn(".cjs.ts"), format: "cjs" };

// The builds run side by side, so none can be the one that cleans.
rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
for (const file of programs.filter((name) => /\.(?:py|json)$/.test(name)))
  copyFileSync(`src/programs/${file}`, `dist/${file}`);
export default defineConfig([
  library,
  ...(manifest.bin ? [command] : []),
  ...(programs.some((file) => file.endsWith(".cjs.ts")) ? [required] : []),
]);
