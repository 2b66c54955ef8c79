// `kit-test-delta mcp`
import { parseOptions, UsageError } from "@tooling/command";
import { flag } from "./flags.js";
import { COMMAND_FLAGS, commandOptionsOf, splitAtCommand } from "./run.js";

export async function mcp(args: readonly string[]): Promise<number> {
  const [own, command] = splitAtCommand(args);
  const { values } = parseOptions(own, { ...COMMAND_FLAGS, "allow-run": flag }, 0);
  if (!values["allow-run"] && args.length > 0) throw new UsageError("A command and its options need --allow-run.");
  const run = values["allow-run"] ? commandOptionsOf(values, command) : undefined;
  const [{ createServer }, { serveStdio }] = await Promise.all([
    import("@kit/test-delta/mcp"),
    import("@modelcontextprotocol/server/stdio"),
  ]);
  serveStdio(() => createServer({ root: process.cwd(), run }));
  return 0;
}
