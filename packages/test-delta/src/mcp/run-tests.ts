// The tool `run_tests`. A client chooses tests, and never a command or a flag.
import { estimateTokens, formatDiagnostics } from "@kit/core";
import type { CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { resolveInside } from "@tooling/command";
import * as z from "zod";
import { projectOf } from "../edit/project.js";
import type { FailureGroup } from "../group/group-failures.js";
import { locationOf } from "../run/repository.js";
import { type RunOptions, runAndAnalyze } from "../run/run-tests.js";
import { sourcesOnDisk } from "../run/sources-on-disk.js";
import { span } from "../summary/quote-output.js";
import { summaryOf } from "../summary/summarize-run.js";
import { splitId } from "../test-run.js";
import { answer, refusal, type Session } from "./session.js";

export type RunSettings = Pick<RunOptions, "command" | "report" | "base" | "maxRuns" | "maxTimeMs" | "timeoutMs">;

/** The structured content takes about this many with the shortest brief. */
const LEAST_TOKENS = 50;
const RUN_TESTS = {
  description:
    "Runs the project's tests. Tells the few causes of the failures, and for each the line of the uncommitted edit that is suspected or proved to have made it.",
  inputSchema: z.strictObject({
    tests: z
      .array(z.string())
      .optional()
      .describe("Test files, or ids of tests or suites as a run lists them. Default: all."),
    prove: z
      .boolean()
      .optional()
      .describe("Rerun the failing tests in a copy, with parts of the edit undone. Slower, and sure."),
    context_detail_level: z
      .literal([1, 2, 3])
      .optional()
      .describe("1: a line per cause. 2: with the changed lines. 3: whole traces."),
    max_tokens: z
      .int()
      .min(LEAST_TOKENS)
      .optional()
      .describe("The most tokens that the text may take, and the structured content too."),
  }),
  outputSchema: z.object({
    brief: z.string(),
    status: z.enum(["passed", "failed", "incomplete"]),
    counts: z.record(z.string(), z.number()),
    groups: z
      .array(
        z.object({
          count: z.number(),
          examples: z.array(z.string()),
          change: z.object({ file: z.string(), line: z.number(), evidence: z.enum(["suspect", "proved"]) }).optional(),
          verdict: z.enum(["failing-before", "flaky"]).optional(),
        }),
      )
      .optional()
      .describe("Absent where max_tokens leaves no room beside the brief."),
  }),
};

export function offerRunTests(server: McpServer, session: Session, settings: RunSettings): void {
  server.registerTool("run_tests", RUN_TESTS, async (args, context): Promise<CallToolResult> => {
    const { prove, context_detail_level: detail, max_tokens: maxTokens } = args;
    const tests = args.tests?.length ? args.tests : undefined;
    const stranger = await firstStranger(tests ?? [], session);
    if (stranger !== undefined) return refusal(`${span(stranger)} is not a test or test file of this project.`);
    const progressToken = context.mcpReq._meta?.progressToken;
    let progress = 0;
    const onProgress = (message: string): void => {
      if (progressToken === undefined) return;
      context.mcpReq
        .notify({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } })
        .catch(() => {});
    };
    const result = await runAndAnalyze({
      ...settings,
      cwd: session.root,
      tests,
      prove,
      detail,
      maxTokens,
      onProgress,
      signal: context.mcpReq.signal,
    });
    if (!result.ok) return refusal(formatDiagnostics(result.diagnostics));

    const { run, analysis } = result.value;
    const { status, counts } = analysis;
    const notes = [...(analysis.notes ?? []), ...result.diagnostics.map(({ message }) => message)];
    const tokensOf = (content: object): number => estimateTokens(JSON.stringify(content));
    const countTokens = (brief: string): number => Math.max(estimateTokens(brief), tokensOf({ brief, status, counts }));
    const { text: brief, groups } = summaryOf({ ...analysis, notes }, { detail, maxTokens, countTokens });
    session.last = { run, groups };
    const whole = { brief, status, counts, groups: groups.map(inShort) };
    return {
      ...answer(brief),
      structuredContent: maxTokens && tokensOf(whole) > maxTokens ? { brief, status, counts } : whole,
    };
  });
}

function inShort({ count, examples, change, verdict }: FailureGroup): object {
  return {
    count,
    examples,
    change: change && { file: change.file, line: change.line, evidence: change.evidence },
    verdict,
  };
}

/** A runner runs any file or package that it is given, so each must be the project's own. */
async function firstStranger(ids: readonly string[], { root, last }: Session): Promise<string | undefined> {
  if (ids.length === 0) return undefined;
  const listed = new Set(last?.run.tests.map(({ id }) => id));
  const project = projectOf([], sourcesOnDisk(await locationOf(root)));
  function isOwn(module: string): boolean {
    try {
      return (
        !module.includes("..") && (project.goFolder(module) !== undefined || resolveInside(root, module) !== undefined)
      );
    } catch {
      return false;
    }
  }
  // Rust's ids start with a crate, and only ever filter.
  const isListedCrate = (id: string): boolean => listed.has(id) && /^\w[\w-]*::/.test(id);
  return ids.find((id) => id.includes("\0") || !(isOwn(splitId(id).module) || isListedCrate(id)));
}
