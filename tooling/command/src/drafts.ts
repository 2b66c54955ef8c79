// A file is first written as a draft beside it. The draft's name tells which process made it, so that a later one
// can clear what a kill left behind.
import { createHash, randomUUID } from "node:crypto";
import { readdir, rm, stat } from "node:fs/promises";
import { hostname } from "node:os";
import { join, resolve } from "node:path";

const DRAFT_NAME = /^\.kit-([\da-f]{8})-(\d+)-[\da-f-]{36}\.tmp$/;
/** Whether another machine's process lives cannot be asked, so its draft is given this long. */
const STALE_AFTER_MS = 60 * 60 * 1000;

const sweptFolders = new Set<string>();

function machineId(): string {
  return createHash("sha256").update(hostname()).digest("hex").slice(0, 8);
}

export function newDraftPath(folder: string): string {
  return join(folder, `.kit-${machineId()}-${process.pid}-${randomUUID()}.tmp`);
}

/** Looks at a folder once per process. A draft that cannot be cleared is no reason to fail a write. */
export async function clearStaleDrafts(folder: string): Promise<void> {
  if (sweptFolders.has(resolve(folder))) return;
  sweptFolders.add(resolve(folder));
  const names = await readdir(folder).catch((): string[] => []);
  await Promise.allSettled(names.filter((name) => DRAFT_NAME.test(name)).map((name) => clearIfStale(folder, name)));
}

async function clearIfStale(folder: string, name: string): Promise<void> {
  const [, machine, pid] = DRAFT_NAME.exec(name) ?? [];
  const path = join(folder, name);
  const orphaned = machine === machineId() && !isRunning(Number(pid));
  if (orphaned || Date.now() - (await stat(path)).mtimeMs > STALE_AFTER_MS) await rm(path);
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 sends nothing, and only asks whether the process is there.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
