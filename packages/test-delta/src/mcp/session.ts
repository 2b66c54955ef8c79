// What the tools of one server share.
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { FailureGroup } from "../group/group-failures.js";
import type { TestRun } from "../test-run.js";

export interface Session {
  readonly root: string;
  /** What `get_failure` tells of. */
  last?: { readonly run: TestRun; readonly groups: readonly FailureGroup[] };
}

export const answer = (text: string): CallToolResult => ({ content: [{ type: "text", text }] });
export const refusal = (text: string): CallToolResult => ({ ...answer(text), isError: true });
