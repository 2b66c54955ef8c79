// The tool `get_failure`.
import type { CallToolResult, McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { renderTest } from "../summary/render-test.js";
import { isFailing } from "../test-run.js";
import { answer, refusal, type Session } from "./session.js";

const GET_FAILURE = {
  description:
    "Gives one failing test, or one numbered entry, of the last analysis in full: traces and captured output.",
  inputSchema: z.object({
    test_id: z.string().optional(),
    group: z.int().min(1).optional().describe("The entry's number in the last analysis."),
  }),
};

export function offerGetFailure(server: McpServer, session: Session): void {
  server.registerTool("get_failure", GET_FAILURE, ({ test_id: id, group }): CallToolResult => {
    const { last } = session;
    if (!last) return refusal("Call analyze_test_results first.");
    const wanted = new Set(id === undefined ? last.groups[(group ?? 0) - 1]?.testIds : [id]);
    const tests = last.run.tests.filter((test) => isFailing(test) && wanted.has(test.id));
    return tests.length > 0
      ? answer(tests.map(renderTest).join("\n\n"))
      : refusal(`Give the test_id of a failing test, or a group from 1 to ${last.groups.length}.`);
  });
}
