import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "../command.js";

console.log("shop/ is committed, and then edited in three places. Two of the changes are bugs.\n");
const shop = mkdtempSync(join(tmpdir(), "shop-"));
cpSync(join(import.meta.dirname, "shop"), shop, { recursive: true });
process.chdir(shop);
writeFileSync("package.json", JSON.stringify({ type: "module", scripts: { test: "node --test cart.check.js" } }));
for (const command of ["init", "add .", "-c user.name=Kit -c user.email=kit@example.com commit --no-gpg-sign -m Start"])
  execFileSync("git", command.split(" "), { stdio: "ignore" });

const edited = readFileSync("cart.js", "utf8")
  .replace("price, 0", "price, 1")
  .replace("amount * (1 + TAX)", "amount + amount * TAX")
  .replace(".trim()", ".trimEnd()");
writeFileSync("cart.js", edited);
try {
  await run("kit-test-delta", ["run"], 1);
  console.log();
  await run("kit-test-delta", ["run", "--prove"], 1);
} finally {
  rmSync(shop, { recursive: true });
}
