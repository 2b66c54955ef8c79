// Mocha. The report is in the form of its own `--reporter json`.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import type { NodeProcess } from "./node-process.js";
import type { Recorder } from "./v8-coverage.js";

interface Test {
  readonly title: string;
  readonly file?: string;
  readonly parent?: { readonly file?: string };
  fullTitle(): string;
  currentRetry(): number;
}

interface Runner {
  readonly stats: object;
  on(event: string, listener: (test: Test, error?: unknown) => void): void;
}

interface Mocha {
  files: string[];
  readonly options: {
    readonly spec?: readonly string[];
    readonly file?: readonly string[];
    readonly watch?: boolean;
    invert?: boolean;
  };
  grep(pattern: RegExp): void;
  bail(bails: boolean): void;
  loadFilesAsync(...args: unknown[]): unknown;
  run(...args: unknown[]): Runner;
}

export const MOCHA_CLASS = /\/mocha\/lib\/mocha\.c?js$/;
const LISTS = { "test end": "tests", pass: "passes", fail: "failures", pending: "pending" } as const;

export function listenToMocha({ prototype }: { prototype: Mocha }, node: NodeProcess): void {
  const { claim, announce, selection } = node;
  const { loadFilesAsync, run } = prototype;
  let recorder: Recorder | undefined;
  /** A test of a Mocha plugin makes instances of its own. */
  let first: Mocha | undefined;
  function start(mocha: Mocha): void {
    if (first) return;
    first = mocha;
    claim();
    const chosen = selection();
    if (!chosen) return;
    recorder = node.recorder();
    const kept = new Set([...chosen.files, ...(mocha.options.file ?? []).map((file) => resolve(file))]);
    mocha.files = mocha.files.filter((file) => kept.has(resolve(file)));
    mocha.bail(false);
    if (!chosen.fullName) return;
    mocha.grep(new RegExp(chosen.fullName));
    mocha.options.invert = false;
  }
  prototype.loadFilesAsync = function (...args): unknown {
    start(this);
    return loadFilesAsync.apply(this, args);
  };
  prototype.run = function (...args): Runner {
    start(this);
    if (this !== first) return run.apply(this, args);
    const specs = new Set(this.options.spec);
    const report = announce({ runner: "mocha", options: process.argv.slice(2).filter((word) => !specs.has(word)) });
    const runner = run.apply(this, args);
    const lists: Record<string, [Test, unknown][]> = {};
    for (const [event, name] of Object.entries(LISTS)) {
      const list: [Test, unknown][] = [];
      lists[name] = list;
      runner.on(event, (test, error) => list.push([test, error]));
    }
    runner.on("test", () => recorder?.record());
    runner.on("test end", (test) => recorder?.record({ file: test.file ?? "", titles: [test.fullTitle()] }));
    runner.on("end", () => {
      const entries = Object.entries(lists).map(([name, list]) => [name, list.map(entryOf)]);
      writeFileSync(report, JSON.stringify({ stats: runner.stats, ...Object.fromEntries(entries) }));
      // Nobody is there to end a watch.
      if (this.options.watch) setImmediate(() => process.exit(Number(lists.failures?.length !== 0)));
    });
    return runner;
  };
}

function entryOf([test, error]: [Test, unknown]): object {
  const { stack, message, name, expected, actual } = Object(error ?? (test as { err?: unknown }).err ?? {});
  const texts = Object.entries({ stack, message, name, expected, actual }).filter(
    ([, value]) => typeof value === "string",
  );
  return {
    title: test.title,
    fullTitle: test.fullTitle(),
    file: test.file ?? test.parent?.file,
    currentRetry: test.currentRetry(),
    err: Object.fromEntries(texts),
  };
}
