import { once } from "node:events";
import { type Diagnostic, formatDiagnostics } from "@kit/core";

let progressShownAt = 0;

/** Writes a result to stdout, and waits for a slow reader. */
export async function print(text: string): Promise<void> {
  showProgress("");
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

export function printDiagnostics(diagnostics: readonly Diagnostic[], file?: string): void {
  if (diagnostics.length === 0) return;
  showProgress("");
  console.error(formatDiagnostics(diagnostics, { file }));
}

/** Rewrites one line of stderr, when that is a terminal, ten times a second at most. Empty text clears it. */
export function showProgress(text: string): void {
  if (!process.stderr.isTTY || (text ? Date.now() - progressShownAt < 100 : progressShownAt === 0)) return;
  progressShownAt = text ? Date.now() : 0;
  process.stderr.write(`\r\x1b[K${text.slice(0, (process.stderr.columns || 80) - 1)}`);
}
