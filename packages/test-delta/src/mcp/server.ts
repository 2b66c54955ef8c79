import { McpServer } from "@modelcontextprotocol/server";
import { offerAnalyze } from "./analyze.js";
import { offerGetFailure } from "./get-failure.js";
import { offerRunTests, type RunSettings } from "./run-tests.js";
import type { Session } from "./session.js";

declare const PACKAGE_VERSION: string;

/** It takes reports only from under `root`, and keeps its history there. Only with `run` does it start programs. */
export function createServer({ root, run }: { readonly root: string; readonly run?: RunSettings }): McpServer {
  const server = new McpServer({ name: "kit-test-delta", version: PACKAGE_VERSION });
  const session: Session = { root };
  offerAnalyze(server, session);
  offerGetFailure(server, session);
  if (run) offerRunTests(server, session, run);
  return server;
}
