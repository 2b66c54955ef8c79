// Runs each example folder's run.js in turn. They write their reports to out/, in the current folder.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

for (const name of readdirSync(import.meta.dirname)) {
  const script = join(import.meta.dirname, name, "run.js");
  if (!existsSync(script)) continue;
  console.log(`\n=== examples/${name}\n`);
  execFileSync(process.execPath, [script], { stdio: "inherit" });
}
