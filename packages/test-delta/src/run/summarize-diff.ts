import { realpath } from "node:fs/promises";
import type { Result } from "@kit/core";
import type { DiffCode } from "../edit/read-diff.js";
import { summarizeEdit } from "../edit/summarize-edit.js";
import type { RunSummary, SummaryOptions } from "../summary/summarize-run.js";
import type { TestRun } from "../test-run.js";
import { locationOf } from "./repository.js";
import { usualRerunOf } from "./rerun-command.js";
import { sourcesOnDisk } from "./sources-on-disk.js";

/** `summarizeEdit` for the project on disk, whose tests ran in `cwd`. */
export async function summarizeDiff(
  run: TestRun,
  diff: string,
  options: SummaryOptions & { readonly cwd?: string } = {},
): Promise<Result<RunSummary, DiffCode>> {
  const cwd = await realpath(options.cwd ?? ".");
  return summarizeEdit(run, diff, {
    ...options,
    ...sourcesOnDisk(await locationOf(cwd)),
    rerunOf: (ids) => usualRerunOf(ids, cwd),
  });
}
