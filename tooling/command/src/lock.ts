// Lets processes take turns at a folder. Each leaves a claim there, and goes on only if it then sees no other.
// proper-lockfile is not used, since importing it adds signal listeners, and a busy process then ignores SIGTERM.
import { readdir, rm, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { clearIfStale, isOwnedName, newOwnedPath } from "./drafts.js";

export interface Lock {
  /** Whether another process has taken this one for dead, as after a long suspension. */
  readonly isLost: () => boolean;
  readonly release: () => Promise<void>;
}

const RENEW_EVERY_MS = 2000;
/** A claim of a dead process on this machine is cleared at once. */
const STALE_AFTER_MS = 30_000;
const LONGEST_PAUSE_MS = 100;

/** Waits until no other lock of this `purpose` holds the folder. An abort rejects. */
export async function lockFolder(
  folder: string,
  purpose: string,
  { signal, onWait }: { readonly signal?: AbortSignal; readonly onWait?: () => void } = {},
): Promise<Lock> {
  const ending = `${purpose}.lock`;
  const claim = newOwnedPath(folder, ending);
  const release = (): Promise<void> => rm(claim, { force: true });
  async function isTaken(): Promise<boolean> {
    const others = (await readdir(folder)).filter((name) => isOwnedName(name, ending) && join(folder, name) !== claim);
    const cleared = await Promise.all(others.map((name) => clearIfStale(folder, name, STALE_AFTER_MS)));
    return cleared.includes(false);
  }
  for (let tries = 0; ; tries++) {
    if (!(await isTaken())) {
      await writeFile(claim, "");
      if (!(await isTaken())) break;
      await release();
    }
    if (tries === 0) onWait?.();
    await setTimeout(Math.random() * LONGEST_PAUSE_MS, undefined, { signal });
  }

  let isLost = false;
  const renewal = setInterval(() => {
    utimes(claim, new Date(), new Date()).catch(() => {
      isLost = true;
    });
  }, RENEW_EVERY_MS).unref();
  return {
    isLost: () => isLost,
    release() {
      clearInterval(renewal);
      return release().catch(() => {});
    },
  };
}
