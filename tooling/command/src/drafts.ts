// A file is first written as a draft beside it. The draft's name tells which process made it, so that a later one
// can clear what a kill left behind. A lock's claim is named alike.
import { createHash, randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { hostname } from "node:os";
import { join, resolve } from "node:path";

const OWNED_NAME = /^\.kit-([\da-f]{8})-(\d+)-[\da-f-]{36}\.(.+)$/;
const DRAFT_ENDING = "tmp";
/** Whether another machine's process lives cannot be asked, so its draft is given this long. */
const STALE_AFTER_MS = 60 * 60 * 1000;

const sweptFolders = new Set<string>();

function machineId(): string {
  return createHash("sha256").update(hostname()).digest("hex").slice(0, 8);
}

export function newOwnedPath(folder: string, ending = DRAFT_ENDING): string {
  return join(folder, `.kit-${machineId()}-${process.pid}-${randomUUID()}.${ending}`);
}

export function isOwnedName(name: string, ending = DRAFT_ENDING): boolean {
  return OWNED_NAME.exec(name)?.[3] === ending;
}

/** Looks at a folder once per process. A draft that cannot be cleared is no reason to fail a write. */
export async function clearStaleDrafts(folder: string): Promise<void> {
  if (sweptFolders.has(resolve(folder))) return;
  sweptFolders.add(resolve(folder));
  const names = await readdir(folder).catch((): string[] => []);
  await Promise.allSettled(names.filter((name) => isOwnedName(name)).map((name) => clearIfStale(folder, name)));
}

/** Gives whether the file is gone. */
export async function clearIfStale(folder: string, name: string, staleAfterMs = STALE_AFTER_MS): Promise<boolean> {
  const [, machine, pid] = OWNED_NAME.exec(name) ?? [];
  const path = join(folder, name);
  const orphaned = machine === machineId() && !isRunning(Number(pid));
  const touchedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (!orphaned && Date.now() - touchedAt <= staleAfterMs) return false;
  await rm(path, { force: true });
  return true;
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 sends nothing, and only asks whether the process is there.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
