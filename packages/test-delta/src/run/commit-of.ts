// Which commit of an edit made a change.
import type { Change } from "../edit/change.js";

type Git = (args: readonly string[]) => Promise<string>;

const UNCOMMITTED = /^0+$/;

/** `start` is the commit at which the edit starts. */
export async function commitOf(
  { kind, file, oldFile, line, oldLine, added, removed }: Change,
  start: string,
  git: Git,
): Promise<string | undefined> {
  const hashIn = (text: string): string => text.split(/\s/, 1)[0] as string;
  const range = `${start}..HEAD`;
  if (kind !== "lines") {
    const isCommitted = (await git(["diff", "--name-only", "HEAD", "--", file, oldFile])) === "";
    return (isCommitted && hashIn(await git(["log", "-1", "--format=%H", range, "--", file, oldFile]))) || undefined;
  }
  if (added.length > 0) {
    const blame = await git(["blame", "--porcelain", `-L${line},+${added.length}`, `^${start}`, "--", file]);
    // Where several commits wrote its lines, any of them may have brought the fault.
    const [hash = start, other] = new Set(blame.match(/^[\da-f]{40,64}(?= )/gm));
    return other || UNCOMMITTED.test(hash) || hash === start ? undefined : hash;
  }
  // The last commit that still had the line. The next one that touched the file may be a merge, so the
  // line's text tells which one took it out.
  const last = hashIn(
    await git(["blame", "--porcelain", "--reverse", range, `-L${oldLine},${oldLine}`, "--", oldFile]),
  );
  const text = removed.reduce((longest, each) => (each.length > longest.length ? each : longest), "").trim();
  const takers = await git(["log", "--format=%H", `-S${text}`, `${last}..HEAD`, "--", oldFile, file]);
  const [hash, other] = takers.trim().split("\n");
  return (!other && hash) || undefined;
}
