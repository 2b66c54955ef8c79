// The replies that were paid for: a file each, named by the hash of its request.
import { join } from "node:path";
import { readText } from "@tooling/command";
import * as z from "zod";
import { hashOf } from "../node/case-log-name.js";
import type { Job } from "../node/plan.js";
import { fill } from "./prompt.js";
import type { ModelVariant } from "./read-experiment.js";

export const REPLY_FORMAT = { format: "kit-reply", version: 1 } as const;
const HASH_LENGTH = 32;
/** Far more than a log holds, as a reply that cannot be read is paid for again. */
const MAX_BYTES = 500 * 2 ** 20;

const replyShape = z.object({
  format: z.literal(REPLY_FORMAT.format),
  version: z.literal(REPLY_FORMAT.version),
  text: z.string(),
  truncated: z.boolean(),
  withheld: z.string().optional(),
  usage: z.object({ input: z.number(), output: z.number() }).optional(),
  latency_ms: z.number(),
});
export type StoredReply = z.infer<typeof replyShape>;

export interface Request {
  readonly messages: { readonly role: "system" | "user"; readonly content: string }[];
  /** Where its reply is kept. */
  readonly file: string;
}

/** The server's address is no part of a request: the model's name stands for the model. */
export function requestOf({ case: { input }, variant, repeat }: Job<string, ModelVariant>, folder: string): Request {
  const { model, system, prompt, schema, settings = {} } = variant;
  const messages = [
    ...(system ? [{ role: "system", content: fill(system, input, schema) } as const] : []),
    { role: "user", content: fill(prompt, input, schema) } as const,
  ];
  const sorted = Object.entries(settings).sort(([a], [b]) => (a < b ? -1 : 1));
  return { messages, file: join(folder, ".replies", `${hashOf([model, messages, sorted, repeat], HASH_LENGTH)}.json`) };
}

/** Undefined when there is none, or its file is damaged. */
export async function storedReply({ file }: Request): Promise<StoredReply | undefined> {
  const text = await readText(file, MAX_BYTES);
  try {
    return text.ok ? replyShape.parse(JSON.parse(text.value)) : undefined;
  } catch {
    return undefined;
  }
}
