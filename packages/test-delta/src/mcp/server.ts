import { McpServer } from "@modelcontextprotocol/server";
import { offerAnalyze } from "./analyze.js";
import { offerGetFailure } from "./get-failure.js";
import type { Session } from "./session.js";

declare const PACKAGE_VERSION: string;

/** It reads only under `root`, keeps its history there, and runs no commands. */
export function createServer({ root }: { readonly root: string; readonly run?: object }): McpServer {
  const server = new McpServer({ name: "kit-test-delta", version: PACKAGE_VERSION });
  const session: Session = { root };
  offerAnalyze(server, session);
  offerGetFailure(server, session);
  return server;
}
