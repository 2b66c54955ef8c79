// A folder and processes that do not outlast their use, however Kit ends.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, fstatSync, openSync } from "node:fs";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { MAX_LENGTH } from "../read/read-test-run.js";
import { endGroup, endMarked, endTree, markOf } from "./end-processes.js";

export interface Execution {
  readonly words: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** The file that takes all that it prints. */
  readonly output: string;
  readonly timeoutMs: number | undefined;
}

export interface Exit {
  /** Null when a signal ended it. */
  readonly code: number | null;
  /** Why Kit or a signal ended it, to go after "The command". */
  readonly stopped?: string;
}

export interface Scratch {
  readonly folder: string;
  /** Rejects if the program cannot start, or on an abort. */
  readonly execute: (execution: Execution) => Promise<Exit>;
  /** Ends the detached processes that programs have left. An earlier step may start one for a later step to use. */
  readonly endStrays: () => Promise<void>;
}

const CHECK_EVERY_MS = 100;

export async function withScratch<Value>(
  signal: AbortSignal | undefined,
  use: (scratch: Scratch) => Promise<Value>,
): Promise<Value> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "kit-run-")));
  const keeper = spawn(process.execPath, [fileURLToPath(new URL("./keeper.js", import.meta.url)), folder], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    // The user's settings for Node, such as loaders, are not meant for it.
    env: { PATH: process.env.PATH },
  });
  keeper.stdin.on("error", () => {});
  const mark = markOf(folder);
  const endStrays = (): Promise<void> => endMarked(mark);

  async function execute({ words: [program = "", ...args], cwd, env, output, timeoutMs }: Execution): Promise<Exit> {
    signal?.throwIfAborted();
    const printed = openSync(output, "a");
    const started = performance.now();
    const child = spawn(program, args, {
      cwd,
      env: { ...env, [mark]: "1" },
      detached: true,
      stdio: ["ignore", printed, printed],
    });
    keeper.stdin.write(`${child.pid ?? ""}\n`);
    let stopped: string | undefined;
    let ending: Promise<void> | undefined;
    const watch = setInterval(() => {
      if (timeoutMs !== undefined && performance.now() - started > timeoutMs)
        stopped ??= `was stopped after ${timeoutMs / 1000} s`;
      if (fstatSync(printed).size > MAX_LENGTH) stopped ??= `was stopped, as it printed over ${MAX_LENGTH} bytes`;
      if (child.pid && (stopped || signal?.aborted)) ending ??= endTree(child.pid);
    }, CHECK_EVERY_MS);
    try {
      const [code, endedBy] = await once(child, "exit");
      await ending;
      signal?.throwIfAborted();
      return { code, stopped: stopped ?? (endedBy ? `was ended by ${endedBy}` : undefined) };
    } finally {
      clearInterval(watch);
      closeSync(printed);
      if (child.pid) endGroup(child.pid);
      keeper.stdin.write("\n");
    }
  }
  try {
    return await use({ folder, execute, endStrays });
  } finally {
    await endStrays();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    keeper.kill("SIGKILL");
  }
}
