// The log of one attempt at one of the user's own documents. It needs no suite, and holds all that grading it again takes.
import * as z from "zod";
import type { Scalar } from "./fields/compare.js";
import { stepsOf } from "./fields/path.js";
import type { Remarks } from "./fields/remarks.js";
import type { Log } from "./schema.js";

export const CASE_LOG = { format: "kit-case-log", version: 1 } as const;

export interface Usage {
  readonly inputTokens?: number;
  readonly outputTokens?: number;
  /** In any one currency. */
  readonly cost?: number;
  readonly latencyMs?: number;
}

type StoredUsage = Readonly<Partial<Record<"input_tokens" | "output_tokens" | "cost" | "latency_ms", number>>>;

export function storedUsage({ inputTokens, outputTokens, cost, latencyMs }: Usage): StoredUsage {
  return { input_tokens: inputTokens, output_tokens: outputTokens, cost, latency_ms: latencyMs };
}

/** A `Log` whose `pattern`, `method` and `language` are `""`, and whose `level` is 0, unless they were given. */
export interface CaseLog extends Log, Remarks {
  readonly format: typeof CASE_LOG.format;
  readonly version: number;
  readonly case: string;
  readonly algo: string;
  readonly labels?: Readonly<Record<string, Scalar>>;
  readonly expected_fields: readonly (Log["expected_fields"][number] & {
    readonly expected: string;
    /** Its status is pending, or a judge's. */
    readonly for_judge?: true;
    /** Its rule cannot read the right answer, or reads it in several ways. */
    readonly odd_label?: true;
    /** The model that judged it, by a hash, and the file of its kept reply. Equal questions share one. */
    readonly judge?: {
      readonly by: string;
      readonly reply: string;
      readonly usage: StoredUsage;
      /** It gave no verdict. One that the field has is a person's. */
      readonly unclear?: true;
    };
  })[];
  readonly expected: object;
  /** Null on an error log. */
  readonly extracted: object | null;
  /** The paths whose values are hidden. */
  readonly secret?: readonly string[];
  readonly usage?: StoredUsage;
  /** The image or PDF that the model was given. Its path starts from the log's folder. */
  readonly document?: { readonly file: string; readonly sha256: string };
  /** What was changed or guessed in reading the reply. */
  readonly notes?: readonly string[];
  /** Of a run that was free to stop early: what it would have taken in all. */
  readonly stop_early?: { readonly cases: number; readonly attempts: number };
  /** A hash of what was asked, by which an experiment knows that it need not ask again. */
  readonly request?: string;
}

export function isCaseLog(log: Log): log is CaseLog {
  return log.format === CASE_LOG.format;
}

/** What every `Log` has, and the file of a case log need not. */
const NOT_GIVEN = { pattern: "", level: 0, method: "", language: "" } as const;

export function withEveryKey(stored: Log): Log {
  const absent = Object.entries(NOT_GIVEN).filter(([key]) => stored[key] === undefined);
  return { ...stored, ...Object.fromEntries(absent), experiment_pattern: stored.algo as string };
}

export function asStored({ experiment_pattern: _, ...log }: CaseLog): object {
  return Object.fromEntries(
    Object.entries(log).filter(([key, value]) => value !== NOT_GIVEN[key as keyof typeof NOT_GIVEN]),
  );
}

/** A summary could not tell a label of such a name from the thing itself. */
const RESERVED_LABELS = ["case", "algo", "field"];

export const labelsShape: z.ZodType<Record<string, Scalar>> = /* @__PURE__ */ (() =>
  z
    .record(z.string().min(1), z.union([z.string(), z.number(), z.boolean()], "Expected a text, a number or a boolean"))
    .refine(
      (labels) => !RESERVED_LABELS.some((name) => name in labels),
      `No label may be named ${RESERVED_LABELS.join(", ")}`,
    ))();

let shape: z.ZodType | undefined;

export function caseLogShape(): z.ZodType {
  if (shape) return shape;
  const [text, name, amount] = [z.string(), z.string().min(1), z.number().min(0).optional()];
  const document = z.custom((value) => typeof value === "object" && value !== null, "Expected an object or a list");
  const path = z.array(z.union([text, z.int()]));
  const usage = z.object({ input_tokens: amount, output_tokens: amount, cost: amount, latency_ms: amount });
  shape = z.object({
    version: z.literal(CASE_LOG.version),
    case: name,
    algo: name,
    labels: labelsShape.optional(),
    iteration: z.int().min(1),
    pattern: text,
    level: z.int().min(0),
    method: text,
    language: text,
    expected_fields: z.array(
      z.object({
        name,
        expected: name,
        value: text.nullable(),
        status: z.enum(["correct", "wrong", "missing", "pending"]),
        judge: z.object({ by: text, reply: text, usage, unclear: z.literal(true).optional() }).optional(),
      }),
    ),
    unexpected_fields: z.array(z.object({ name, value: name, status: z.literal("unexpected") })),
    expected: document,
    extracted: document.nullable(),
    secret: z.array(text.refine(stepsOf, "Expected a path, such as iban or accounts[].iban")).optional(),
    usage: usage.optional(),
    document: z.object({ file: text, sha256: text }).optional(),
    misfits: z.array(path).optional(),
    as_written: z.array(z.object({ path, text })).optional(),
    notes: z.array(text).optional(),
    stop_early: z.object({ cases: z.int(), attempts: z.int() }).optional(),
    request: text.optional(),
    request_content: text.nullish(),
    ai_response: text.nullish(),
    error: name.nullish(),
    error_type: name.nullish(),
  });
  return shape;
}
