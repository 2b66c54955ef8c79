// `npm install git+…` installs this repository as the one package "kit", and runs this to build it: each package's
// build goes to dist/NAME, and imports the others as "kit/NAME". It is plain JavaScript, as nothing is installed yet.
import { execSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

// pnpm runs this too, in a checkout and in the setup below, where there is nothing to do.
if (process.env.npm_execpath?.includes("pnpm") || process.env.KIT_PREPARING) process.exit();
// npm runs this twice in its clone: as it installs the clone's dependencies, with this variable, and as it packs it.
if (process.env._PACOTE_NO_PREPARE_ && process.env.INIT_CWD === process.cwd()) process.exit();

execSync("npm run -s setup && npm run -s build", { stdio: "inherit", env: { ...process.env, KIT_PREPARING: "1" } });
rmSync("dist", { recursive: true, force: true });
for (const name of readdirSync("packages")) {
  mkdirSync(`dist/${name}`, { recursive: true });
  for (const file of readdirSync(`packages/${name}/dist`)) {
    const code = readFileSync(`packages/${name}/dist/${file}`, "utf8").replace(
      /((?:from |import |import\(|require\()["'])@kit\//g,
      "$1kit/",
    );
    writeFileSync(`dist/${name}/${file}`, file === "cli.js" ? `#!/usr/bin/env node\n${code}` : code);
  }
}
