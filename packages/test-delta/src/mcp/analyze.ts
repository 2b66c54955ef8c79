// The tool `analyze_test_results`.
import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type Diagnostic, fail, formatDiagnostics, type Result } from "@kit/core";
import type { CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { describeFileError, readText, resolveInside } from "@tooling/command";
import * as z from "zod";
import { HISTORY_FILE, recordRun } from "../node/history.js";
import { MAX_LENGTH, readTestRun } from "../read/read-test-run.js";
import { analyzeRun } from "../summary/analyze-run.js";
import { span } from "../summary/quote-output.js";
import { messageOf } from "../summary/render-test.js";
import { summaryOf } from "../summary/summarize-run.js";
import { answer, refusal, type Session } from "./session.js";

const ids = z.array(z.string()).optional();
const ANALYZE = {
  description:
    "Reads a test report (JUnit XML, TRX, NUnit, TAP, go test -json, or the JSON of pytest-json-report, Jest, Vitest, Mocha, RSpec or CTRF) and tells what failed, the few root causes, and what changed since the last call. Each call counts as one run.",
  inputSchema: z.object({
    report_path: z.string().optional().describe("The report's path, inside the project folder."),
    report: z
      .union([z.string(), z.looseObject({})])
      .optional()
      .describe("The report itself, instead of report_path."),
    enable_delta_analysis: z.boolean().optional().describe("Compare with earlier runs."),
    enable_error_grouping: z.boolean().optional().describe("Group failures by root cause."),
    context_detail_level: z
      .int()
      .min(1)
      .max(3)
      .optional()
      .describe("1: a line per entry. 2: with message, place and example. 3: whole traces."),
    max_tokens: z.int().min(1).optional().describe("The most tokens that the text may take."),
  }),
  outputSchema: z.object({
    brief: z.string().optional(),
    status: z.enum(["passed", "failed", "incomplete"]),
    counts: z.record(z.string(), z.number()),
    failures: ids,
    newly_failed: ids,
    newly_passed: ids,
    still_failing: ids,
    regression: ids,
    vanished: ids,
    improvement_rate: z.number().optional(),
    groups: z
      .array(
        z.object({
          pattern: z.string(),
          count: z.number(),
          examples: z.array(z.string()),
          affected_modules: z.array(z.string()),
        }),
      )
      .optional(),
  }),
};

export function offerAnalyze(server: McpServer, session: Session): void {
  const { root } = session;
  server.registerTool("analyze_test_results", ANALYZE, async (args): Promise<CallToolResult> => {
    const {
      report_path: path,
      report,
      enable_delta_analysis: compared,
      enable_error_grouping: grouped = false,
      context_detail_level: detail,
      max_tokens: maxTokens,
    } = args;
    if ((path === undefined) === (report === undefined)) return refusal("Give either report_path or report.");
    const input = path === undefined ? undefined : await readInside(root, path);
    const run = input?.ok === false ? input : readTestRun(input?.value ?? report, { root: resolve(root) });
    if (!run.ok) return refusal(formatDiagnostics(run.diagnostics, { file: path }));
    const history = await recordRun(run.value, { file: join(root, HISTORY_FILE) });
    if (compared && !history.ok) return refusal(formatDiagnostics(history.diagnostics));

    const analysis = analyzeRun(run.value, compared && history.ok ? history.value : {}, grouped);
    const summary = summaryOf(analysis, { detail: detail as 1 | 2 | 3 | undefined, maxTokens });
    const { status, counts, delta, groups } = summary;
    session.last = { run: run.value, groups };
    const { failing } = analysis;
    const plain = !compared && !grouped && detail === undefined && maxTokens === undefined;
    const text = plain
      ? [
          summary.text.split("\n", 1)[0],
          ...failing.map((test) => `- ${span(test.id)}: ${span(messageOf(test), 160)}`),
        ].join("\n")
      : summary.text;
    const notes = history.diagnostics.length > 0 ? answer(formatDiagnostics(history.diagnostics)).content : [];
    return {
      content: [...answer(text).content, ...notes],
      structuredContent: {
        brief: text,
        status,
        counts,
        ...(!compared && !grouped && { failures: failing.map(({ id }) => id) }),
        ...(compared && {
          newly_failed: delta.newlyFailed,
          newly_passed: delta.newlyPassed,
          still_failing: delta.stillFailing,
          regression: delta.regressions,
          vanished: delta.vanished,
          improvement_rate: delta.improvementRate,
        }),
        ...(grouped && {
          groups: groups.map(({ pattern, count, examples, affectedModules }) => ({
            pattern,
            count,
            examples,
            affected_modules: affectedModules,
          })),
        }),
      },
    };
  });
}

async function readInside(root: string, file: string): Promise<Result<string>> {
  const refuse = (code: string, message: string): Result<never> =>
    fail({ code, severity: "error", message } satisfies Diagnostic);
  try {
    const path = resolveInside(root, file);
    if (path === undefined)
      return refuse("outside-root", "The report is outside the folder that the server was started in.");
    return (await stat(path)).isFile()
      ? await readText(path, MAX_LENGTH, true)
      : refuse("unreadable-file", "This is not a file.");
  } catch (error) {
    return refuse("unreadable-file", `Cannot read the report: ${describeFileError(error)}.`);
  }
}
