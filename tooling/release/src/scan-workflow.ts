// Follows taint-parser's guide to CI in a repository of C, with no registry that has Kit.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "./run.js";

const KNOWN_FAULT = "int main(int argc, char **argv) {\n  printf(argv[1]);\n}\n";
const NEW_FAULT = KNOWN_FAULT.replace("}", "  system(argv[2]);\n}");
const QUIET_NPM = { npm_config_audit: "false", npm_config_fund: "false", npm_config_prefer_offline: "true" };

/** `kit` is a clone whose packages are packed. */
export async function followScanWorkflow(kit: string, folder: string, npmrc: string): Promise<void> {
  const guide = readFileSync(join(kit, "packages/taint-parser/docs/ci.md"), "utf8");
  const [, setUp = ""] = /^```sh\n(.*?)^```/ms.exec(guide) ?? [];
  const steps = [...guide.matchAll(/^ {2}- run: (.*)$/gm)].map(([, step]) => step as string);
  const [own, job] = [join(folder, "own"), join(folder, "job")];
  const shell = (cwd: string, lines: readonly string[]): Promise<string> =>
    run(cwd, "sh", ["-ec", lines.join("\n")], { ...QUIET_NPM, KIT: kit });

  mkdirSync(join(own, "src"), { recursive: true });
  writeFileSync(join(own, "src/main.c"), KNOWN_FAULT);
  writeFileSync(join(own, ".npmrc"), npmrc);
  await shell(own, ["git init --quiet", "git add .", setUp.replaceAll("/path/to/kit", '"$KIT"')]);
  await run(own, "git", ["checkout-index", "--all", `--prefix=${job}/`]);
  await shell(job, steps);

  writeFileSync(join(job, "src/main.c"), NEW_FAULT);
  await assert.rejects(shell(job, steps.slice(-1)), /main\.c:3 injection/);
  assert.match(readFileSync(join(job, "kit.sarif"), "utf8"), /"ruleId": ?"injection"/);
}
