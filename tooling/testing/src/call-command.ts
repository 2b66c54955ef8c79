// A built command, called in the test's own process, which spares the start of Node and of every dependency.
// It takes a child to test signals, pipes, limits and the environment: see `runBuilt`.
import { createRequire } from "node:module";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pathToFileURL } from "node:url";
import { format } from "node:util";
import { vi } from "vitest";
import { type Ended, repository } from "./index.js";

const importNatively: (url: string) => Promise<unknown> = createRequire(import.meta.url)("./import-natively.cjs");
let calls = 0;
let lastCall: Promise<unknown> = Promise.resolve();

/** Calls take turns, as they share the process's folder and streams. */
export function callCommand(
  name: string,
  args: readonly string[],
  options: { input?: string; cwd?: string } = {},
): Promise<Ended> {
  const ended = lastCall.then(() => call(name, args, options));
  lastCall = ended.catch(() => {});
  return ended;
}

async function call(name: string, args: readonly string[], { input = "", cwd = "." }): Promise<Ended> {
  const printed = { stdout: "", stderr: "" };
  const [folder, argv, listeners] = [process.cwd(), process.argv, process.listeners("SIGINT")];
  const spies = [
    vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([Buffer.from(input)]) as typeof process.stdin),
    vi.spyOn(console, "error").mockImplementation((...parts) => {
      printed.stderr += `${format(...parts)}\n`;
    }),
    vi.spyOn(process.stdout, "write").mockImplementation((text, done?: unknown) => {
      printed.stdout += text;
      if (typeof done === "function") done();
      return true;
    }),
    ...[process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "on").mockReturnThis()),
  ];
  try {
    process.chdir(cwd);
    process.argv = [process.execPath, name, ...args];
    // Under a new address, the command's own code runs afresh.
    await importNatively(`${pathToFileURL(join(repository, "packages", name, "dist/cli.js"))}?call=${calls++}`);
    return { status: Number(process.exitCode ?? 0), ...printed };
  } finally {
    for (const spy of spies) spy.mockRestore();
    for (const added of process.listeners("SIGINT")) if (!listeners.includes(added)) process.off("SIGINT", added);
    process.chdir(folder);
    process.argv = argv;
    process.exitCode = undefined;
  }
}
