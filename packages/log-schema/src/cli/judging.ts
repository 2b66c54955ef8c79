// `pending` and `resolve`: the open questions go out as JSON Lines, and the answers come back the same way.
import { readFileSync } from "node:fs";
import {
  inputName,
  parseOptions,
  print,
  printDiagnostics,
  protectInputs,
  readLines,
  UsageError,
} from "@tooling/command";
import { writeOutput } from "@tooling/command/write";
import * as z from "zod";
import { MAX_LENGTH } from "../limits.js";
import { hashOf } from "../node/case-log-name.js";
import { type Question, questionsOf } from "../resolve-pending.js";
import type { Log } from "../schema.js";
import { openBatch, SHARED } from "./batch.js";
import { flag, printJson } from "./shared.js";

const ID_LENGTH = 16;
const idOf = (question: Question): string => hashOf(question, ID_LENGTH);

export async function pending(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, { ...SHARED, "show-secrets": flag });
  const batch = await openBatch(positionals, values.suite);
  const open = new Map<string, Question & { id: string; files: string[] }>();
  const secrets = batch.secrets(values["show-secrets"]);
  for (const { file, log } of batch.entries()) {
    const { hide } = secrets.of(log);
    for (const [, question] of questionsOf(log)) {
      const id = idOf(question);
      const { value, source, expected, files } = open.get(id) ?? { ...question, files: [] as string[] };
      files.push(file);
      open.set(id, {
        id,
        field: question.field,
        value: hide(value),
        expected: expected && hide(expected),
        source: source && hide(source),
        files,
      });
    }
  }
  for (const question of open.values()) await printJson(question);
  return batch.finish();
}

const answerShape = z.object({
  id: z.string(),
  verdict: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(["correct", "wrong"])),
  files: z.array(z.string()).default([]),
});

export async function resolve(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, SHARED);
  const [answersFile = "-", ...paths] = positionals;
  protectInputs([answersFile]);
  const verdicts = new Map<string, string | undefined>();
  const named = new Set<string>();
  let failed = false;
  for await (const { line, text } of readLines(answersFile, MAX_LENGTH)) {
    let message = 'Expected { "id": …, "verdict": "correct" or "wrong" }.';
    try {
      const { id, verdict, files } = answerShape.parse(JSON.parse(text.ok ? text.value : ""));
      const conflict = verdicts.has(id) && verdicts.get(id) !== verdict;
      verdicts.set(id, conflict ? undefined : verdict);
      for (const file of files) named.add(file);
      if (!conflict) continue;
      message = "This question has two different verdicts, so it stays pending.";
    } catch {
      message = text.diagnostics[0]?.message ?? message;
    }
    failed = true;
    printDiagnostics([{ code: "bad-verdict", severity: "error", message, line }], inputName(answersFile));
  }
  if (verdicts.size === 0) return Number(failed);
  const targets = (paths.length > 0 ? paths : [...named]).filter((path) => path !== "-");
  if (targets.length === 0) throw new UsageError("The verdicts name no files. Give the logs' folder after them.");

  const batch = await openBatch(targets, values.suite);
  const unused = new Set(verdicts.keys());
  const counts = { resolved: 0, pending: 0 };
  for (const { file, text, log } of batch.entries()) {
    const questions = questionsOf(log).map(([i, question]) => [i, idOf(question)] as const);
    for (const [, id] of questions) unused.delete(id);
    const { edited, changes } = withStatuses(text, new Map(questions.map(([i, id]) => [i, verdicts.get(id)])));
    // Decoding dropped the byte order mark, if there was one.
    const mark = changes > 0 && readFileSync(file, "utf8").startsWith("\ufeff") ? "\ufeff" : "";
    const written = changes > 0 && (await writeOutput(file, mark + edited));
    failed ||= changes > 0 && !written;
    counts.resolved += written ? changes : 0;
    counts.pending += questions.length - (written ? changes : 0);
  }
  if (unused.size > 0) console.error(`Verdicts not applied, as no pending field asks their question: ${unused.size}.`);
  await (values.json
    ? printJson(counts)
    : print(`${counts.resolved} fields resolved, ${counts.pending} still pending.\n`));
  return Math.max(batch.finish(), Number(failed));
}

/** Changes those statuses in the text itself, so that its layout and the spelling of its numbers stay. */
function withStatuses(
  text: string,
  verdicts: ReadonlyMap<number, string | undefined>,
): { edited: string; changes: number } {
  const word = /(?<=[^\\]")pending(?=")/g;
  // Each "pending" is marked with its offset, and one parse tells which of them are the fields' statuses.
  const marked: Log = JSON.parse(text.replace(word, (_, offset: number) => String(offset)));
  const byOffset = new Map([...verdicts].map(([i, verdict]) => [Number(marked.expected_fields[i]?.status), verdict]));
  let changes = 0;
  const edited = text.replace(word, (same, offset: number) => {
    changes += Number(byOffset.get(offset) !== undefined);
    return byOffset.get(offset) ?? same;
  });
  return { edited, changes };
}
