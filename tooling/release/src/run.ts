import { execFile } from "node:child_process";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

export const repository: string = resolve(import.meta.dirname, "../../..");

export function tool(name: string): string {
  return join(name === "tsc" ? repository : resolve(import.meta.dirname, ".."), "node_modules/.bin", name);
}

/** pnpm's commands set NODE_PATH, through which `require` would find every package of this checkout. */
const STRANGERS_ENV: NodeJS.ProcessEnv = { ...process.env, FORCE_COLOR: "0", NODE_PATH: "" };

/** Gives what the program printed. Rejects, with all of its output, unless it exits with 0. */
export async function run(
  cwd: string,
  command: string,
  args: readonly string[],
  env: Record<string, string> = {},
): Promise<string> {
  try {
    const options = { cwd, env: { ...STRANGERS_ENV, ...env }, maxBuffer: Number.POSITIVE_INFINITY };
    return (await promisify(execFile)(command, args, options)).stdout;
  } catch (error) {
    const { stdout, message } = error as Error & { stdout: string };
    throw new Error(`In ${cwd}: ${message}\n${stdout}`);
  }
}

/** As `Promise.all`, but a failure waits for the others, so that none is at work when its folder is removed. */
export async function together<T>(tasks: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}
