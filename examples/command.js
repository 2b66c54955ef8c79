import { spawn } from "node:child_process";
import { once } from "node:events";
import { join, relative } from "node:path";

/** A path under examples/, as seen from the current folder. */
export const example = (path) => relative(".", join(import.meta.dirname, path));

const PACKAGES = {
  "kit-taint": "taint-parser",
  "kit-test-delta": "test-delta",
  "kit-log": "log-schema",
  "kit-answer": "answer-md",
};

/** Shows and runs one of Kit's commands. Examples hold bad input on purpose, so each says which exit code is right. */
export async function run(command, args, expectedCode = 0) {
  console.log(`$ ${command} ${args.join(" ")}`);
  const bin = join(import.meta.dirname, "../packages", PACKAGES[command], "bin.js");
  const [code] = await once(spawn(process.execPath, [bin, ...args], { stdio: "inherit" }), "exit");
  if (code !== expectedCode) throw new Error(`${command} exited with ${code}, not ${expectedCode}.`);
}
