import pidtree from "pidtree";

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
