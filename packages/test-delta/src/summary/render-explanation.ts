// What a cause has to do with the edit.
import { counted } from "@tooling/text";
import type { Blame, Change, Explanation, Verdict } from "../edit/change.js";
import { sharedStart } from "../trace/difference.js";
import { span } from "./quote-output.js";
import { fromNearDifference } from "./render-difference.js";

const LINES_SHOWN = 3;
const CHANGES_SHOWN = 3;
const SHORT_HASH = 8;
const LONGEST_LINE = 100;
const WHOLE_FILE = { new: "a new file", deleted: "deleted", replaced: "replaced" } as const;
const VERDICTS: Readonly<Record<Verdict, string>> = {
  "failing-before": "failing before this edit",
  flaky: "flaky, as it also passed with the same code",
};

export function explanationFacts({ blame, verdict, testFile }: Explanation): string[] {
  return [
    ...(blame ? blameFacts(blame) : []),
    ...(verdict ? [VERDICTS[verdict]] : []),
    ...(testFile ? [`the test's own file is ${testFile}`] : []),
  ];
}

/** For a cause that has only one line. */
export function renderInShort({ blame, verdict }: Explanation): string {
  if (blame) return `; ${blame.evidence}: ${placeOf(blame.changes[0])}`;
  return verdict ? `; ${VERDICTS[verdict].split(",", 1)[0]}` : "";
}

function blameFacts({ evidence, changes, basis, ties = [], commit }: Blame): string[] {
  const source = basis ? ` (by ${basis})` : commit ? ` (commit ${commit.slice(0, SHORT_HASH)})` : "";
  const shown = [
    ...changes
      .slice(0, CHANGES_SHOWN)
      .map((change, i) =>
        i === 0
          ? `**${evidence}** ${placeOf(change)}${source}: ${renderChange(change)}`
          : `together with ${placeOf(change)}: ${renderChange(change)}`,
      ),
    ...ties.map((change) => `or ${placeOf(change)}: ${renderChange(change)}`),
  ];
  return changes.length > CHANGES_SHOWN
    ? [...shown, `and ${counted(changes.length - CHANGES_SHOWN, "other change")}`]
    : shown;
}

function placeOf({ file, line, kind }: Change): string {
  return span(kind === "lines" ? `${file}:${line}` : file);
}

function renderChange({ kind, oldFile, removed, added }: Change): string {
  if (kind === "renamed") return `renamed from ${span(oldFile)}`;
  if (kind !== "lines") return WHOLE_FILE[kind];
  const was = removed.length === 1 && added.length === 1 ? replacedIn(removed[0] as string, added[0] as string) : "";
  if (was) return `${renderLines(added, removed)} (had ${span(was, LONGEST_LINE)})`;
  const [old, now] = [renderLines(removed, added), renderLines(added, removed)];
  return old && now ? `${old} → ${now}` : `${old ? "removed" : "added"} ${old || now || "blank lines"}`;
}

/** The part of the old line that is not in the new one, with a word before and after it. */
function replacedIn(old: string, now: string): string {
  const [before, after] = [old, now].map((line): string[] => line.trim().match(/\s*(?:\w+|\S)/gu) ?? []) as [
    string[],
    string[],
  ];
  const start = sharedStart(before, after);
  if (start === before.length && start === after.length) return "";
  const end = sharedStart(before.slice(start).reverse(), after.slice(start).reverse());
  return before
    .slice(Math.max(0, start - 1), before.length - end + 1)
    .join("")
    .trim();
}

function renderLines(lines: readonly string[], others: readonly string[]): string {
  // Where only the indentation differs, it must be seen.
  const trim = (line: string): string => (lines[0]?.trim() === others[0]?.trim() ? line : line.trim());
  const filled = lines.filter((line) => line.trim());
  const shown = filled
    .slice(0, LINES_SHOWN)
    .map((line, i) => span(fromNearDifference(trim(line), trim(others[i] ?? "")), LONGEST_LINE));
  return shown.join(", ") + (filled.length > LINES_SHOWN ? ` and ${filled.length - LINES_SHOWN} more lines` : "");
}
