// `kit-test-delta run`, and what `mcp --allow-run` shares with it.
import type { RunOptions } from "@kit/test-delta/node";
import { EXIT_INTERRUPTED, parseOptions, print, printDiagnostics, UsageError, wholeNumber } from "@tooling/command";
import { annotationsOf, asText } from "./annotations.js";
import { BRIEF_FLAGS, briefOptionsOf, flag, text } from "./flags.js";

export const COMMAND_FLAGS = { base: text, report: text, timeout: text, "max-runs": text, "max-time": text } as const;

/** Kit's own arguments, and the command after `--`. */
export function splitAtCommand(args: readonly string[]): [own: string[], command: string[]] {
  const at = args.includes("--") ? args.indexOf("--") : args.length;
  return [args.slice(0, at), args.slice(at + 1)];
}

export function commandOptionsOf(
  values: Partial<Record<keyof typeof COMMAND_FLAGS, string>>,
  command: readonly string[],
): RunOptions {
  const { base, report } = values;
  if (report !== undefined && command.length === 0)
    throw new UsageError("--report needs the command that writes it, after --.");
  const seconds = wholeNumber("--timeout", values.timeout);
  const maxSeconds = wholeNumber("--max-time", values["max-time"]);
  return {
    command,
    maxTimeMs: maxSeconds && maxSeconds * 1000,
    base,
    report,
    timeoutMs: seconds && seconds * 1000,
    maxRuns: wholeNumber("--max-runs", values["max-runs"]),
  };
}

export async function run(args: readonly string[]): Promise<number> {
  const [own, command] = splitAtCommand(args);
  const { values } = parseOptions(own, { ...COMMAND_FLAGS, ...BRIEF_FLAGS, prove: flag, annotations: flag }, 0);
  const options = { ...commandOptionsOf(values, command), ...briefOptionsOf(values), prove: values.prove };
  const shown = (text: string): string => (values.annotations ? asText(text) : text);
  const interrupt = new AbortController();
  // Other signals have no listener, so they end Kit even while it computes. The keeper then ends the tests.
  process.on("SIGINT", () => interrupt.abort());
  const { runTests } = await import("@kit/test-delta/node");
  const result = await runTests({
    ...options,
    signal: interrupt.signal,
    onProgress: (text) => console.error(`${shown(text)}\n`),
  });
  printDiagnostics(result.diagnostics);
  if (!result.ok) return interrupt.signal.aborted ? EXIT_INTERRUPTED : 1;
  await print(`${values.json ? JSON.stringify(result.value) : shown(result.value.text)}\n`);
  // Standard output stays JSON, and GitHub reads both streams.
  for (const line of values.annotations ? annotationsOf(result.value.groups) : [])
    if (values.json) console.error(line);
    else await print(`${line}\n`);
  return interrupt.signal.aborted ? EXIT_INTERRUPTED : Number(result.value.status !== "passed");
}
