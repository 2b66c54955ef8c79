// node:test. A reporter cannot be added beside the user's from the environment, and newer versions of `node --test`
// load nothing themselves. So each file's own process reports, where its tests' events pass through one stream.
import type * as ChildProcess from "node:child_process";
import { existsSync, openSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { Readable } from "node:stream";
import type { TestEvent } from "node:test/reporters";
import { inspect } from "node:util";
import type { NodeProcess } from "./node-process.js";

/** One line of the report: a test or suite that has ended. */
export interface NodeEvent {
  readonly file: string;
  /** Empty for the file as a whole. */
  readonly titles: readonly string[];
  readonly outcome: "passed" | "failed" | "skipped";
  /** It is a suite, or a test with subtests. */
  readonly isParent: boolean;
  readonly failureType?: string;
  readonly trace?: string;
  readonly expected?: string;
  readonly actual?: string;
}

/** The last line of a whole report. */
export const END_OF_EVENTS = '"end"';
const NAME_FLAG = "--test-name-pattern";
const LOADS_CODE =
  /^(?:[^-]|-r$|--(?:import|require|(?:experimental-)?loader|conditions|env-file|expose-gc|experimental-(?:test-module-mocks|transform-types)))/;
/** The end of what a file printed is kept, for when it fails as a whole. */
const PRINTED_KEPT = 8000;

export function listenToNodeTest(node: NodeProcess): void {
  const { execArgv, execPath, argv, env } = process;
  // The process that starts those of the files has their events too.
  if (execArgv.includes("--test") && !/test-isolation[= ]none/.test(execArgv.join(" "))) return;
  const isFile = env.NODE_TEST_CONTEXT !== undefined;
  if (isFile) select(node);
  const file = resolve(argv[1] ?? "");
  const open: { name: string; file: string; isParent: boolean }[] = [];
  let report: number | undefined;
  let printed = "";
  let hasFailure = false;
  const recorder = isFile ? node.recorder() : undefined;
  /** The titles of what has been started, which is told later to reporters. */
  const running: string[] = [];

  function write(event: NodeEvent): void {
    hasFailure ||= event.outcome === "failed";
    writeSync(report as number, `${JSON.stringify(event)}\n`);
  }
  function begin(): void {
    const flags = execArgv.filter((word) => word !== "--test" && !word.includes(node.folder));
    // From Node 24 on, a file is given every option with its default.
    const hasAll = flags.some((word) => word.startsWith("--inspect-publish-uid"));
    const path = node.announce({
      runner: "node",
      words: [execPath, ...flags, "--test"],
      options: hasAll ? flags.filter((word) => LOADS_CODE.test(word)) : flags,
      env: { ...env, NODE_TEST_CONTEXT: undefined },
    });
    report = openSync(path, "a");
    node.claim();
    process.on("uncaughtExceptionMonitor", (error) => {
      printed += inspect(error);
    });
    const emit = process.emit.bind(process) as (...args: unknown[]) => boolean;
    // After all other listeners, since node:test sets the exit code in one.
    process.emit = ((event: string, ...args: unknown[]): boolean => {
      const result = emit(event, ...args);
      if (event === "exit") end(Number(process.exitCode ?? args[0]));
      return result;
    }) as typeof process.emit;
  }
  function end(code: number): void {
    const trace = printed.slice(-PRINTED_KEPT) || `The file's process exited with ${code}.`;
    if (code !== 0 && !hasFailure) write({ file, titles: [], outcome: "failed", isParent: false, trace });
    writeSync(report as number, `${END_OF_EVENTS}\n`);
  }
  function onEvent({ type, data }: TestEvent): void {
    if (report === undefined) begin();
    if (type === "test:diagnostic" && /^(?:Error|Warning):/.test(data.message)) printed += `${data.message}\n`;
    if (type === "test:dequeue") {
      recorder?.record(running.length > 0 && data.nesting >= running.length ? { file, titles: running } : undefined);
      running.splice(data.nesting, running.length, data.name);
    }
    if (type === "test:complete" && running[data.nesting] === data.name) {
      recorder?.record({ file, titles: running });
      running.length = data.nesting;
    }
    if (type === "test:start") {
      open.length = Math.min(open.length, data.nesting);
      for (const outer of open) outer.isParent = true;
      open.push({ name: data.name, file: data.file ?? file, isParent: false });
    }
    if (type !== "test:pass" && type !== "test:fail") return;
    write({
      file: open[0]?.file ?? file,
      titles: [...open.slice(0, data.nesting).map(({ name }) => name), data.name],
      outcome: data.skip || data.todo ? "skipped" : type === "test:pass" ? "passed" : "failed",
      isParent: data.details.type === "suite" || open[data.nesting]?.isParent === true,
      ...(type === "test:fail" && failureOf(data.details.error)),
    });
  }

  if (isFile) begin();
  let startsFiles: boolean | undefined;
  const inherited = Object.getPrototypeOf(Readable.prototype) as Readable;
  Readable.prototype.emit = function (this: Readable, type: string, ...args: unknown[]): boolean {
    const isOwn = typeof type === "string" && type.startsWith("test:") && this.constructor.name === "TestsStream";
    // A script that calls `run()` gets the events of files that report already. Its first is that of a file.
    if (isOwn) startsFiles ??= !isFile && isOfFile(args[0]);
    if (isOwn && !startsFiles) onEvent({ type, data: args[0] } as TestEvent);
    return inherited.emit.call(this, type, ...args);
  } as Readable["emit"];
}

function isOfFile(data: unknown): boolean {
  const { name = "", file } = data as { name?: string; file?: string };
  return file === resolve(name) || (/\.[cm]?[jt]sx?$/.test(name) && existsSync(name));
}

/** A file that is not chosen ends at once. A pattern counts only as a flag, so the file is started again with it. */
function select({ selection }: NodeProcess): void {
  const chosen = selection();
  const { execArgv, execPath, argv } = process;
  if (!chosen) return;
  if (!chosen.files.includes(resolve(argv[1] ?? ""))) process.exit(0);
  const flag = `${NAME_FLAG}=${chosen.title}`;
  if (chosen.title === undefined || execArgv.includes(flag)) return;
  // Loading it in every process would cost more than all the rest.
  const { spawnSync }: typeof ChildProcess = createRequire(execPath)("node:child_process");
  process.exit(spawnSync(execPath, [...execArgv, flag, ...argv.slice(1)], { stdio: "inherit" }).status ?? 1);
}

function failureOf(error: Error & { failureType?: string }): Partial<NodeEvent> {
  const thrown = error.cause ?? error;
  const { stack, expected, actual, generatedMessage } = Object(thrown) as Record<string, unknown>;
  const shown = (value: unknown): string => inspect(value, { depth: 10, compact: false, sorted: true });
  return {
    failureType: error.failureType,
    trace: typeof stack === "string" ? stack : typeof thrown === "string" ? thrown : inspect(thrown),
    // A message of the test's own does not show the values.
    ...(generatedMessage === false && { expected: shown(expected), actual: shown(actual) }),
  };
}
