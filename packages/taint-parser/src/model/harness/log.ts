// The conversation log: JSON Lines of a header, then a `run` entry for each start and a `call` entry for each reply.
import { once } from "node:events";
import { createWriteStream } from "node:fs";
import { mkdir, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { capDiagnostics, type Diagnostic, fail, ok, type Result } from "@kit/core";
import { readLines, unwritable } from "@tooling/command";
import * as z from "zod";
import { memo } from "../../memo.js";
import { positionsShape } from "../chains/read-flows.js";

const HEADER = JSON.stringify({ format: "kit-taint-log", version: 1 });
const MAX_LINE_BYTES = 256 * 2 ** 20;

const text = z.string();
const runShape = z.object({
  type: z.literal("run"),
  model: text,
  /** The source folder, from the log's own. */
  root: text.optional(),
  /** The same folder, from the root of its repository. */
  source_folder: text.optional(),
  context_tokens: z.number().optional(),
  prompts: z.object({ system: text, start: text, middle: text, sink: text, end: text, retry: text }),
  rules: text,
  flows: z.unknown(),
  functions: positionsShape,
  /** Each file with its hash; `null` for one that could not be read. */
  sources: z.array(z.tuple([text, text.nullable()])),
  diagnostics: z.array(z.looseObject({ code: text, severity: z.enum(["error", "warning", "info"]), message: text })),
});
const replyShape = z.object({
  text,
  usage: z.object({ input: z.number(), output: z.number(), cached: z.number().optional() }).optional(),
  truncated: z.boolean().optional(),
  withheld: text.optional(),
});
const callShape = z.object({
  type: z.literal("call"),
  key: text,
  title: text,
  prompt: text,
  reply: z.union([replyShape, z.object({ error: text })]),
});
const entryShape = z.discriminatedUnion("type", [runShape, callShape]);

export type RunEntry = z.infer<typeof runShape>;
export type LogEntry = z.infer<typeof entryShape>;
export type LoggedReply = z.infer<typeof callShape>["reply"];

export interface ConversationLog {
  /** What the log held under a key when it was opened: a reply, or the error that came instead. */
  find(key: string): LoggedReply | undefined;
  /** The prompts that it held, and that begin with this line. */
  promptsUnder?(firstLine: string): readonly string[];
  /** Resolves once the system has the entry, so that a kill cannot lose it. Entries that wait together are written together. */
  write(entry: LogEntry): Promise<void>;
  close(): Promise<void>;
}

async function readEntries(path: string, take: (entry: LogEntry) => void): Promise<Result<{ hasHeader: boolean }>> {
  const diagnostics: Diagnostic[] = [];
  let hasHeader = false;
  for await (const { line, text: input } of readLines(path, MAX_LINE_BYTES)) {
    if (line === undefined) return fail(input.diagnostics.map((each) => ({ ...each, file: path })));
    const written = input.ok ? input.value.trim() : "?";
    let value: { format?: unknown; version?: unknown } | undefined;
    try {
      value = JSON.parse(written);
    } catch {
      value = undefined;
    }
    const refuse = (code: string, message: string): Result<never> =>
      fail({ code, severity: "error", message, file: path, line });
    if (value?.format === "kit-taint-log") {
      if (value.version !== 1)
        return refuse(
          "newer-version",
          `This log has format version ${value.version}, and this Kit reads 1. Update @kit/taint-parser.`,
        );
      hasHeader = true;
      continue;
    }
    if (!hasHeader && !HEADER.startsWith(written))
      return refuse("not-a-log", "This file is not a log of kit-taint, and was left as it is.");
    const { data } = entryShape.safeParse(value);
    if (data) take(data);
    else
      diagnostics.push({
        code: "torn-line",
        severity: "warning",
        message: "Skipped a line that is cut off or damaged.",
        file: path,
        line,
      });
  }
  return ok({ hasHeader }, capDiagnostics(diagnostics));
}

/** A log that writes nothing, and its last run. */
export async function readLog(
  path: string,
): Promise<Result<{ log: ConversationLog; run: RunEntry | undefined; hasHeader: boolean }>> {
  const replies = new Map<string, LoggedReply>();
  const reviews = new Map<string, string[]>();
  let run: RunEntry | undefined;
  const read = await readEntries(path, (entry) => {
    if (entry.type === "run") run = entry;
    else if (!("text" in (replies.get(entry.key) ?? {}))) replies.set(entry.key, entry.reply);
    // A log with a run is of chains, whose prompts are many and long.
    if (entry.type === "call" && !run)
      memo(reviews, entry.prompt.split("\n", 1)[0] as string, (): string[] => []).push(entry.prompt);
  });
  const log: ConversationLog = {
    find: (key) => replies.get(key),
    promptsUnder: (line) => reviews.get(line) ?? [],
    write: async () => {},
    close: async () => {},
  };
  return read.ok ? ok({ log, run, ...read.value }, read.diagnostics) : read;
}

/** Opens a log to go on from, or makes it. A torn line is skipped with a warning, and another program's file is refused. */
export async function openLog(path: string): Promise<Result<ConversationLog>> {
  const size = await stat(path).then(
    (stats) => stats.size,
    () => 0,
  );
  const earlier = size > 0 ? await readLog(path) : undefined;
  if (earlier?.ok === false) return earlier;
  try {
    await mkdir(dirname(path), { recursive: true });
    const stream = createWriteStream(path, { flags: "a" });
    await once(stream, "open");
    // A failed write also reaches the callback of that write, which is where it is reported.
    stream.on("error", () => {});
    const append = (line: string): Promise<void> =>
      new Promise((resolve, reject) => stream.write(line, (error) => (error ? reject(error) : resolve())));
    // The line break ends a torn line.
    await append(`${size > 0 ? "\n" : ""}${earlier?.value.hasHeader ? "" : `${HEADER}\n`}`);
    const log: ConversationLog = {
      find: (key) => earlier?.value.log.find(key),
      promptsUnder: (line) => earlier?.value.log.promptsUnder?.(line) ?? [],
      write: (entry) => append(`${JSON.stringify(entry)}\n`),
      close: () => new Promise((resolve) => stream.end(() => resolve())),
    };
    return ok(log, earlier?.diagnostics);
  } catch (error) {
    return fail(unwritable("write the log", path, error));
  }
}

/** The log as text for people: a section for each call, with every line of a prompt or reply behind a bar. */
export async function viewLog(path: string): Promise<Result<string>> {
  const sections: string[] = [];
  const plain = (raw: string): string => raw.replace(/[^\P{Cc}\n\t]/gu, "");
  const part = (label: string, body: string): string => `--- ${label}\n${plain(body).replace(/^/gm, "| ")}\n`;
  const heading = (title: string): string => `=== ${plain(title).replaceAll("\n", " ")}\n`;
  const read = await readEntries(path, (entry) => {
    if (entry.type === "run")
      sections.push(
        heading(`run ${entry.model}`) + part("system prompt", entry.prompts.system) + part("rules", entry.rules),
      );
    else
      sections.push(
        heading(entry.title) +
          part("prompt", entry.prompt) +
          ("error" in entry.reply
            ? part("error", entry.reply.error)
            : part("reply", entry.reply.withheld ?? entry.reply.text)),
      );
  });
  return read.ok ? ok(sections.join("\n"), read.diagnostics) : read;
}
