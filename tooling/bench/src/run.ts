// Runs every file in packages/*/bench, one after another. Arguments choose packages: `npm run bench -- core`.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { cpus } from "node:os";

const chosen: string[] = process.argv.length > 2 ? process.argv.slice(2) : readdirSync("packages");
console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0]?.model}`);
// Without the source paths of tsconfig.json, "@kit/*" is the build that users get.
process.env.TSX_TSCONFIG_PATH = "tsconfig.base.json";
for (const folder of chosen.map((name) => `packages/${name}/bench`).filter(existsSync)) {
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".bench.ts"))) {
    execFileSync(process.execPath, ["--expose-gc", "--import=tsx", `${folder}/${file}`], { stdio: "inherit" });
  }
}
