import { capDiagnostics, type Diagnostic, ok, type Result } from "@kit/core";
import { isCaseLog } from "./case-log.js";
import type { LogCode } from "./codes.js";
import type { Log } from "./schema.js";

export interface Question {
  readonly field: string;
  readonly value: string;
  /** The text that the value was extracted from. */
  readonly source: string | null;
  /** The right answer, which only a case log holds. */
  readonly expected?: string;
}

export type Judge = (question: Question) => "correct" | "wrong" | Promise<"correct" | "wrong">;

/** The log's pending fields, by their index. */
export function questionsOf(
  log: Log,
  source: string | null = log.request_content ?? null,
): [index: number, question: Question][] {
  return log.expected_fields.flatMap(({ name, value, status, expected }, i): [number, Question][] =>
    status === "pending"
      ? [[i, { field: name, value: value ?? "", source, ...(isCaseLog(log) && { expected: expected as string }) }]]
      : [],
  );
}

/**
 * The same logs with their pending fields judged, one question at a time. Equal questions are asked once.
 * A judge that throws or answers anything else leaves the field pending, with a warning.
 */
export async function resolvePending(
  logs: Iterable<Log>,
  judge: Judge,
  { sourceOf }: { readonly sourceOf?: (log: Log) => string | undefined } = {},
): Promise<Extract<Result<Log[], LogCode>, { ok: true }>> {
  const answers = new Map<string, unknown>();
  const diagnostics: Diagnostic<LogCode>[] = [];
  const resolved: Log[] = [];
  for (const log of logs) {
    const fields = [...log.expected_fields];
    for (const [i, question] of questionsOf(log, sourceOf?.(log))) {
      const key = JSON.stringify(question);
      if (!answers.has(key))
        answers.set(
          key,
          await (async () => judge(question))().catch((error: unknown) => (error instanceof Error ? error : undefined)),
        );
      const answer = answers.get(key);
      const field = fields[i];
      if (field && (answer === "correct" || answer === "wrong")) fields[i] = { ...field, status: answer };
      else {
        // The judge's own words may quote a secret.
        const cause = answer instanceof Error ? `threw ${answer.name}` : 'did not answer "correct" or "wrong"';
        diagnostics.push({
          code: "judge-failed",
          severity: "warning",
          message: `The judge ${cause}, so the field stays pending.`,
          path: [resolved.length, "expected_fields", i],
        });
      }
    }
    resolved.push({ ...log, expected_fields: fields });
  }
  return ok(resolved, capDiagnostics(diagnostics));
}
