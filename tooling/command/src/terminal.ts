import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { type Diagnostic, formatDiagnostics } from "@kit/core";

const STDOUT = 1;

let progressShownAt = 0;
let readerLeft = false;

/** Stdout takes no more, as on a full disk. The command prints the cause and exits with 1. */
export class OutputError extends Error {}

/**
 * Writes a result to stdout, and waits for a slow reader. Once the reader has left, as `head` does, the text is
 * dropped and the command goes on, so that its exit code is the one it would have had.
 */
export async function print(text: string): Promise<void> {
  showProgress("");
  if (readerLeft) return;
  try {
    await writeToStdout(text);
  } catch (cause) {
    readerLeft = /^(?:EPIPE|ECONNRESET)$/.test((cause as NodeJS.ErrnoException).code ?? "");
    if (!readerLeft) throw new OutputError("Cannot write to stdout.", { cause });
  }
}

/** For a command whose input may never end. */
export function hasReaderLeft(): boolean {
  return readerLeft;
}

async function writeToStdout(text: string): Promise<void> {
  // Pipes and terminals are sockets. For a file, Node's own stream takes a short write for a whole one.
  if (!(process.stdout instanceof Socket)) return writeFileSync(STDOUT, text);
  return new Promise((resolve, reject) => process.stdout.write(text, (error) => (error ? reject(error) : resolve())));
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

/** In a pipe, as in the log of a CI job, the first line of progress comes after this long, and the next ones this far apart. */
const PIPED_PROGRESS_MS = { first: 3000, further: 10_000 } as const;

/** As `showProgress`, but a pipe gets a line now and then too. */
export function progressOfLongJob(): (text: string) => void {
  if (process.stderr.isTTY) return showProgress;
  let dueAt = Date.now() + PIPED_PROGRESS_MS.first;
  return (text) => {
    if (Date.now() < dueAt) return;
    dueAt = Date.now() + PIPED_PROGRESS_MS.further;
    console.error(text);
  };
}
