// A unified diff as a list of changes.
import { fail, ok, type Result } from "@kit/core";
import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from "diff";
import type { Change } from "./change.js";
import { isLockFile } from "./dependencies.js";

export const MAX_DIFF_LENGTH: number = 64 * 2 ** 20;
/** Each change is held against each failure. */
const MOST_CHANGES = 2000;
const NO_FILE = "/dev/null";

export type DiffCode = "bad-diff" | "too-large";

export function readDiff(diff: string): Result<Change[], DiffCode> {
  const refuse = (code: DiffCode, message: string): Result<never, DiffCode> =>
    fail({ code, severity: "error", message });
  if (diff.length > MAX_DIFF_LENGTH)
    return refuse("too-large", `The diff is over the limit of ${MAX_DIFF_LENGTH} characters.`);
  const text = diff.trimStart().replaceAll("\r\n", "\n");
  if (text.includes("\r") && !text.trimEnd().includes("\n"))
    return refuse("bad-diff", "The diff's lines end with CR alone. Save it with LF or CRLF.");
  let patches: StructuredPatch[];
  try {
    patches = parsePatch(text).filter(({ oldFileName, newFileName }) => oldFileName && newFileName);
  } catch (error) {
    return refuse("bad-diff", `The diff is cut off or malformed: ${(error as Error).message.slice(0, 200)}`);
  }
  if (text && patches.length === 0)
    return refuse("bad-diff", "This is not a unified diff. `git diff --no-color` writes one.");
  const changes = patches.flatMap(changesOf);
  if (changes.length <= MOST_CHANGES) return ok(changes);
  return refuse("too-large", `The edit has ${changes.length} changes, and the limit is ${MOST_CHANGES}.`);
}

function changesOf(patch: StructuredPatch): Change[] {
  const { oldFileName = "", newFileName = "", hunks } = patch;
  const isNew = patch.isCreate || patch.isCopy || oldFileName === NO_FILE;
  const isDeleted = patch.isDelete || newFileName === NO_FILE;
  // Git starts the two names with `a/` and `b/`, or other letters, unless it was told not to.
  const plain = (name: string): string => (oldFileName === newFileName ? name : name.replace(/^[abciow]\//, ""));
  const file = plain(isDeleted ? oldFileName : newFileName);
  const names = { file, oldFile: patch.isRename ? plain(oldFileName) : file };
  const parts = hunks.flatMap((hunk) => changesIn(hunk, names));
  const whole = (kind: Change["kind"]): Change => ({ kind, ...names, line: 1, oldLine: 1, removed: [], added: [] });
  if (isNew) return [{ ...whole("new"), added: parts.flatMap(({ added }) => added) }];
  if (isDeleted) return [{ ...whole("deleted"), removed: parts.flatMap(({ removed }) => removed) }];
  if (isLockFile(file) && !patch.isRename) return [whole("replaced")];
  const isReplaced = patch.isBinary || patch.oldMode !== patch.newMode;
  return [...(patch.isRename ? [whole("renamed")] : []), ...parts, ...(isReplaced ? [whole("replaced")] : [])];
}

function changesIn(hunk: StructuredPatchHunk, names: Pick<Change, "file" | "oldFile">): Change[] {
  const changes: Change[] = [];
  let [line, oldLine] = [hunk.newStart, hunk.oldStart];
  let open: { removed: string[]; added: string[] } | undefined;
  for (const text of hunk.lines) {
    const sign = text[0];
    if (sign === "\\") continue;
    if (sign === "+" || sign === "-") {
      if (!open) {
        open = { removed: [], added: [] };
        changes.push({ kind: "lines", ...names, line, oldLine, ...open });
      }
      open[sign === "+" ? "added" : "removed"].push(text.slice(1));
    } else open = undefined;
    if (sign !== "-") line++;
    if (sign !== "+") oldLine++;
  }
  return changes;
}
