// Outlives a Kit that is killed, to end the tests that it started and remove its scratch folder.
// Each line of input is the process to end, or empty for none.
import { rm } from "node:fs/promises";
import { createInterface } from "node:readline";
import { endMarked, endTree, markOf } from "../run/end-processes.js";

// A CI job or a service manager signals all its processes at once.
for (const signal of ["SIGTERM", "SIGHUP", "SIGINT"]) process.on(signal, () => {});

const [scratch] = process.argv.slice(2);
let running = "";
for await (const line of createInterface({ input: process.stdin })) running = line;
if (running) await endTree(Number(running));
if (scratch) {
  await endMarked(markOf(scratch));
  await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
}
