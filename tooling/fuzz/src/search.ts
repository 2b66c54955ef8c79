// The search itself, in a process of its own that can be killed. An input is kept, to be changed further, when it
// runs a statement or a branch a number of times that none has before, counted in powers of two.
import { ftruncateSync, openSync, writeSync } from "node:fs";
import { mutate } from "./mutate.js";
import type { Target } from "./target.js";

export type Message =
  | { readonly inputs: number; readonly kept: number; readonly covered: number }
  | { readonly fault: string; readonly text: string };

interface Counters {
  readonly s: Record<number, number>;
  readonly b: Record<number, number[]>;
}

const LONGEST_KEPT = 4000;
const REPORT_EVERY_MS = 200;

const [bundle = "", currentFile = ""] = process.argv.slice(2);
const { target }: { target: Target } = await import(bundle);
const [{ s: statements, b: branches }] = Object.values(Reflect.get(globalThis, "__coverage__")) as [Counters];
const groups = [statements, ...Object.values(branches)].map((counts) => ({
  counts: counts as Record<number, number>,
  seen: new Int32Array(Object.keys(counts).length),
}));

function hasNewCoverage(): boolean {
  let isNew = false;
  for (const { counts, seen } of groups) {
    for (let i = 0; i < seen.length; i++) {
      if (counts[i] === 0) continue;
      const known = seen[i] as number;
      seen[i] = known | (1 << Math.clz32(counts[i] as number));
      isNew ||= seen[i] !== known;
      counts[i] = 0;
    }
  }
  return isNew;
}

const send = (message: Message): Promise<unknown> => new Promise((done) => process.send?.(message, done));
const current = openSync(currentFile, "w");
const corpus: string[] = [];
let reportedAt = 0;
for (let inputs = 0; ; inputs++) {
  const text = target.seeds[inputs] ?? mutate(corpus);
  // If this input hangs, the file is all that is left of it.
  ftruncateSync(current, writeSync(current, JSON.stringify(text), 0));
  try {
    await target.check(text);
    if ((text.length <= LONGEST_KEPT && hasNewCoverage()) || inputs < target.seeds.length) corpus.push(text);
  } catch (error) {
    await send({ fault: String((error as Error).stack), text });
  }
  if (text.length > LONGEST_KEPT) for (const { counts, seen } of groups) for (const i of seen.keys()) counts[i] = 0;
  if (performance.now() - reportedAt < REPORT_EVERY_MS) continue;
  reportedAt = performance.now();
  const covered = groups[0]?.seen.filter(Boolean).length ?? 0;
  await send({ inputs, kept: corpus.length, covered });
}
