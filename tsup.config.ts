// The build of every package, run from that package's folder. Its package.json says what to build:
// the export "." is src/index.ts, "./name" is src/name/index.ts, and `bin.js` runs src/cli/index.ts.
// Each file in src/programs is one that Node starts or loads by its path. Types come from tooling/release/src/build-types.ts.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { defineConfig, type Options } from "tsup";

const manifest: { exports: Record<string, unknown>; bin?: unknown; version: string } = JSON.parse(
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
  define: { PACKAGE_VERSION: JSON.stringify(manifest.version) },
  external: [/^#/, /^@kit\//],
  silent: true,
};
const library: Options = { ...shared, entry, format: ["esm", "cjs"], shims: true };
const programs = existsSync("src/programs") ? readdirSync("src/programs") : [];
const command: Options = {
  ...shared,
  entry: {
    cli: "src/cli/index.ts",
    ...Object.fromEntries(programs.map((file) => [file.replace(".ts", ""), `src/programs/${file}`])),
  },
  format: "esm",
  splitting: false,
};

// The two builds run side by side, so neither can be the one that cleans.
rmSync("dist", { recursive: true, force: true });
export default defineConfig(manifest.bin ? [library, command] : library);
