import { runCommand } from "@tooling/command";
import { FORMATS } from "../read/read-test-run.js";
import { mcp } from "./mcp.js";
import { reports } from "./reports.js";
import { run } from "./run.js";

const HELP = `
Tells the few causes of a failing test run, and which change made each. It prints Markdown.

kit-test-delta run [options] [-- COMMAND…]   Runs the command as it is, and records its results. Default: the project's own tests.
  --base REF         The edit starts at the merge base of this and HEAD. Default: HEAD
  --prove            Rerun the failing tests in a copy, with parts of the edit undone
  --max-runs N       The most reruns. Default: for each search, the number of changes plus two
  --max-time S       The most seconds after the first run. Default: five times that run, and at least 60
  --annotations      Also print GitHub's workflow commands, which mark each change
  --timeout S        The most seconds for each run of the command
  --report PATH      The file, folder or glob of the reports that COMMAND writes, for a runner that Kit does not support

kit-test-delta [REPORT…] [options]           Several reports are shards of one run. - or none is standard input.
  --diff FILE        The edit, as git diff writes it
  --previous FILE    The run to compare with. May be repeated, for shards
  --history          Compare with earlier runs, and keep this one, in .kit/test-history.json.gz
  --revision NAME    For --history: the code that was tested, such as its commit. It tells flaky from edited
  --fail-on WHAT     Exit with 1 on a regression, or on any failure (or an incomplete run)
  --format F         ${FORMATS.join(", ")}. Default: detected from the content

For both:
  --detail N         1, 2 or 3. Default: 2
  --max-tokens N     The most that the text may take
  --json             Print the summary as data

kit-test-delta mcp [options] [-- COMMAND…]   Serves MCP over stdio, for the current folder.
  --allow-run        Offer run_tests. It takes the --base, --max-runs, --max-time, --timeout and --report of run

Example: kit-test-delta run --prove

Exit code: 0 on success, 1 if run did not pass, an input was refused or --fail-on applies, 2 for a usage error,
130 after Ctrl-C.`;

await runCommand("kit-test-delta", HELP, (args: string[]): Promise<number> => {
  const [first, ...rest] = args;
  if (first === "run") return run(rest);
  return first === "mcp" ? mcp(rest) : reports(args);
});
