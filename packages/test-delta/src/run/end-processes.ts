// Ends what a test command started.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { promisify } from "node:util";
import pidtree from "pidtree";

/** A process may start another while it is being ended. */
const MOST_SWEEPS = 5;

/**
 * The name of a variable that all processes of a run inherit. It finds one that has left its group and lost its
 * parent. Each run has its own, so that a run inside another has both.
 */
export function markOf(scratchFolder: string): string {
  return basename(scratchFolder).replaceAll("-", "_");
}

export async function endMarked(mark: string): Promise<void> {
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    const pids = await processesWith(`${mark}=`);
    if (pids.length === 0) return;
    await Promise.all(pids.map(endTree));
  }
}

async function processesWith(variable: string): Promise<number[]> {
  if (process.platform === "linux")
    return readdirSync("/proc")
      .map(Number)
      .filter((pid) => pid > 0 && environmentOf(pid).includes(variable));
  const listed = await promisify(execFile)("ps", ["axeww", "-o", "pid=,command="], { maxBuffer: 2 ** 28 }).catch(
    () => undefined,
  );
  return (listed?.stdout.split("\n") ?? [])
    .filter((line) => line.includes(variable))
    .map((line) => Number.parseInt(line, 10))
    .filter((pid) => pid > 0);
}

function environmentOf(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/environ`, "latin1");
  } catch {
    // It has ended, or is another user's.
    return "";
  }
}

/** Kills a process that leads a group, that group, and the descendants that have left it. */
export async function endTree(pid: number): Promise<void> {
  const descendants = await pidtree(pid).catch((): number[] => []);
  for (const each of [pid, ...descendants]) {
    endGroup(each);
    kill(each);
  }
}

export function endGroup(leader: number): void {
  kill(-leader);
}

function kill(target: number): void {
  try {
    process.kill(target, "SIGKILL");
  } catch {
    // It has ended already.
  }
}
