// The input of `kit-taint parse`: JSON Lines of replies, or one reply.
import { fail, ok, type Result } from "@kit/core";
import { type InputLine, readLines, readText } from "@tooling/command";
import { wasCutOff } from "@tooling/model";
import * as z from "zod";
import { PHASES, type Phase, type Sink } from "../reply/step.js";

const MAX_BYTES = 256 * 2 ** 20;

const recordShape = z
  .object({
    reply: z.unknown().refine((reply) => reply !== undefined, "Expected the model's reply"),
    phase: z.string().trim().toLowerCase().pipe(z.enum(PHASES)),
    sink: z.object({
      file: z.string(),
      line: z
        .union([
          z.int(),
          z
            .string()
            .regex(/^\d{1,9}$/)
            .transform(Number),
        ])
        .pipe(z.int().min(1)),
      name: z.string(),
    }),
    function: z
      .string()
      .nullish()
      .transform((name) => name ?? undefined),
    chain: z
      .array(z.string())
      .nullish()
      .transform((names) => names ?? undefined),
    truncated: z.boolean().nullish(),
    finish_reason: z.string().nullish(),
  })
  .transform(({ truncated, finish_reason: reason, ...record }) => ({
    ...record,
    truncated: truncated || wasCutOff(reason),
  }));

export type ReplyRecord = z.infer<typeof recordShape>;

/** `line` is absent for a file that is one reply, to which `lone` applies. */
export async function* readRecords(
  file: string,
  lone: { phase?: Phase; sink: Sink; function?: string },
): AsyncGenerator<{ line?: number; record: Result<ReplyRecord> }> {
  let lines: AsyncIterable<InputLine> | InputLine[];
  if (/\.(?:jsonl|ndjson)$/i.test(file)) lines = readLines(file, MAX_BYTES);
  else {
    const input = await readText(file, MAX_BYTES);
    if (!input.ok) return yield { record: input };
    const texts = input.value.split("\n");
    if (!texts.some((text) => text.trimStart().startsWith("{") && /"reply"\s*:/.test(text))) {
      const phase =
        lone.phase ?? (/vulnerability_(?:found|decision)|END_FINDINGS/.test(input.value) ? "end" : "middle");
      return yield {
        record: ok({
          reply: input.value,
          phase,
          sink: lone.sink,
          function: lone.function,
          chain: undefined,
          truncated: false,
        }),
      };
    }
    lines = texts.flatMap((text, i) => (text.trim() ? { line: i + 1, text: ok(text) } : []));
  }
  let empty = true;
  for await (const { line, text } of lines) {
    empty = false;
    yield { line, record: text.ok ? readRecord(text.value) : text };
  }
  if (empty) yield { record: fail({ code: "bad-record", severity: "error", message: "The file is empty." }) };
}

/** A program wrote this line, so a broken one is a fault to name, not a reply to repair. */
function readRecord(text: string): Result<ReplyRecord> {
  const expected = "Expected one line of { reply, phase, sink: { file, line, name } }";
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    return fail({
      code: "bad-record",
      severity: "error",
      message: `${expected}, but this is not JSON: ${(error as Error).message}.`,
    });
  }
  const { data, error } = recordShape.safeParse(value);
  if (data) return ok(data);
  const problems = error.issues.map(({ path, message }) => `${path.length > 0 ? `${path.join(".")}: ` : ""}${message}`);
  return fail({ code: "bad-record", severity: "error", message: `${expected}. ${problems.slice(0, 3).join("; ")}.` });
}
