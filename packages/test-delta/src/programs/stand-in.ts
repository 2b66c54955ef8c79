// Stands in for `go` and `cargo`. The arguments are the listeners' folder, the program, and its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, writeSync } from "node:fs";
import { constants } from "node:os";
import { createInterface } from "node:readline";
import { nativeRunOf } from "../listen/native.js";
import { announce, insideRunner, selectionIn, standInFolder } from "../listen/protocol.js";

const [folder = "", program = "", ...given] = process.argv.slice(2);
const run = nativeRunOf(program, given);
const again = { ...process.env, PATH: `${standInFolder(folder, "native")}:${process.env.PATH}` };
const chosen = selectionIn(folder);
// A run that has none of the chosen tests is not announced, as it will write no report.
if (run && run.argumentsFor(`${folder}/unused`, chosen) === undefined) process.exit(0);
const report =
  run &&
  announce(folder, {
    runner: run.runner,
    options: run.options,
    root: run.root,
    words: [program, ...given],
    cwd: process.cwd(),
    env: again,
  });
const args = (report && run.argumentsFor(report, chosen)) || given;
const env = { ...process.env, ...(run && { [insideRunner(folder)]: "1" }) };

// One pipe for both streams keeps their order: cargo names each test program on stderr.
const words = run?.runner === "cargo" ? ["sh", "-c", '"$@" 2>&1', "sh", program, ...args] : [program, ...args];
const child = spawn(words[0] as string, words.slice(1), {
  env,
  stdio: run?.shown ? ["inherit", "pipe", "pipe"] : "inherit",
});
if (report && run.shown && child.stdout && child.stderr) {
  const file = openSync(report, "a");
  for (const [input, output] of [
    [child.stdout, process.stdout],
    [child.stderr, process.stderr],
  ] as const) {
    output.on("error", () => {});
    createInterface({ input }).on("line", (line) => {
      writeSync(file, `${line}\n`);
      output.write(run.shown?.(line) ?? "");
    });
  }
}
const [code, signal] = await once(child, "exit");
// A process that a test has left may hold the pipes open.
const LAST_OUTPUT_MS = 200;
process.exitCode = code ?? 128 + constants.signals[signal as NodeJS.Signals];
setTimeout(() => {
  child.stdout?.destroy();
  child.stderr?.destroy();
}, LAST_OUTPUT_MS).unref();
