// The tool `get_failure`.
import { estimateTokens } from "@kit/core";
import type { CallToolResult, McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { longestFitting } from "../summary/budget.js";
import { failuresOf } from "../summary/render-failures.js";
import { isFailing } from "../test-run.js";
import { answer, refusal, type Session } from "./session.js";

const GET_FAILURE = {
  description:
    "Gives one failing test, or one numbered entry, of the last analysis in full: traces and captured output.",
  inputSchema: z.object({
    test_id: z.string().optional(),
    group: z.int().min(1).optional().describe("The entry's number in the last analysis."),
    max_tokens: z.int().min(1).optional().describe("The most tokens that the text may take."),
  }),
};

export function offerGetFailure(server: McpServer, session: Session): void {
  server.registerTool("get_failure", GET_FAILURE, ({ test_id: id, group, max_tokens: maxTokens }): CallToolResult => {
    const { last } = session;
    if (!last) return refusal("Analyze a report or run the tests first.");
    const wanted = new Set(id === undefined ? last.groups[(group ?? 0) - 1]?.testIds : [id]);
    const tests = last.run.tests.filter((test) => isFailing(test) && wanted.has(test.id));
    if (tests.length === 0)
      return refusal(`Give the test_id of a failing test, or a group from 1 to ${last.groups.length}.`);
    const failures = failuresOf(tests);
    if (maxTokens === undefined) return answer(failures.render(failures.lastStep));
    return answer(longestFitting(failures, (text) => estimateTokens(text) <= maxTokens));
  });
}
