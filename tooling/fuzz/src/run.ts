// Fuzzes each file in packages/*/fuzz in turn: `npm run fuzz -- [--seconds N] [NAME…]`. Finds go to out/fuzz.
// Jazzer.js would do this, but its addon needs a newer C library than Debian 12 and Ubuntu 22.04 have.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { installedFolder } from "@tooling/bench";
import { globSync } from "tinyglobby";
import { build } from "tsup";
import type { Message } from "./search.js";

const OUT = "out/fuzz";
/** For one input, with the counters that slow it down. */
const MOST_SECONDS = { forInput: 4, toStart: 60 } as const;

const { values, positionals } = parseArgs({
  options: { seconds: { type: "string", default: "600" } },
  allowPositionals: true,
});
const istanbul: { createInstrumenter(options: object): { instrumentSync(code: string, file: string): string } } =
  createRequire(`${installedFolder("istanbul-lib-instrument@6.0.3")}/`)("istanbul-lib-instrument");

/** The target with its package's source, and a counter at each statement and branch. */
async function instrument(file: string, name: string): Promise<string> {
  // There it finds the dependencies of its package.
  const outDir = resolve(dirname(file), "../node_modules/.cache/fuzz");
  const external = [/^(?!\.|@tooling\/|packages\/)/];
  await build({
    config: false,
    entry: { [name]: file },
    outDir,
    format: "esm",
    tsconfig: "tsconfig.base.json",
    external,
    silent: true,
  });
  const code = readFileSync(join(outDir, `${name}.js`), "utf8");
  const bundle = join(outDir, `${name}.counted.mjs`);
  writeFileSync(bundle, istanbul.createInstrumenter({ esModules: true, compact: false }).instrumentSync(code, name));
  return bundle;
}

async function fuzz(file: string, name: string): Promise<void> {
  const bundle = await instrument(file, name);
  const current = join(OUT, `${name}.current.json`);
  const faults = new Set<string>();
  /** One input for each place that throws. */
  function keep(fault: string, text: string): void {
    const place = fault.split("\n").find((line) => line.startsWith("    at ")) ?? fault;
    if (faults.has(place)) return;
    const file = join(OUT, `${name}.${faults.add(place).size}.json`);
    writeFileSync(file, JSON.stringify({ fault, text }));
    console.log(`${file}: ${fault.split("\n", 1)[0]}`);
    process.exitCode = 1;
  }
  // Seconds are counted as they tick, so that a suspended machine is no hang.
  let secondsLeft = Number(values.seconds);
  while (secondsLeft > 0) {
    const child = fork(join(import.meta.dirname, "search.ts"), [bundle, current]);
    let progress: Message | undefined;
    let patience: number = MOST_SECONDS.toStart;
    const clock = setInterval(() => {
      if (patience-- === 0) child.kill("SIGKILL");
      else if (--secondsLeft <= 0 && progress) child.kill();
    }, 1000);
    child.on("message", (message: Message) => {
      patience = MOST_SECONDS.forInput;
      if ("inputs" in message) progress = message;
      else keep(message.fault, message.text);
    });
    const [, signal] = await once(child, "exit");
    clearInterval(clock);
    if (!progress) throw new Error(`${name} did not start.`);
    if (signal !== "SIGTERM") keep(`hang or crash ${faults.size + 1}`, JSON.parse(readFileSync(current, "utf8")));
    console.log(name, progress);
  }
}

mkdirSync(OUT, { recursive: true });
for (const file of globSync("packages/*/fuzz/*.fuzz.ts").sort()) {
  const name = basename(file, ".fuzz.ts");
  if (positionals.length === 0 || positionals.includes(name)) await fuzz(file, name);
}
