// The replies that were paid for: a file each, named by the hash of its request.

import { join } from "node:path";
import { readText } from "@tooling/command";
import { compareText } from "@tooling/text";
import * as z from "zod";
import { hashOf } from "../node/case-log-name.js";
import type { Job } from "../node/plan.js";
import type { Document } from "./cases/document.js";
import type { PlannedMessage } from "./messages.js";
import { fill, fillWithFile } from "./prompt.js";
import type { Endpoint, ModelVariant } from "./read-variant.js";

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
  readonly messages: readonly PlannedMessage[];
  /** Where its reply is kept. */
  readonly file: string;
}

/** `--base-url` is no part of a request: there, the model's name stands for the model. An endpoint's own server is. */
export function requestFor(
  { model, settings = {}, base_url: server }: Endpoint,
  messages: Request["messages"],
  repeat: number,
  folder: string,
): Request {
  const sorted = Object.entries(settings).sort(([a], [b]) => compareText(a, b));
  const hash = hashOf([model, messages, sorted, repeat, ...(server ? [server] : [])], HASH_LENGTH);
  return { messages, file: join(folder, ".replies", `${hash}.json`) };
}

export function requestOf({ case: { input }, variant, repeat }: Job<Document, ModelVariant>, folder: string): Request {
  const { system, prompt, schema } = variant;
  const isText = typeof input === "string";
  const messages: PlannedMessage[] = [
    ...(system ? [{ role: "system", content: fill(system, isText ? input : "", schema) } as const] : []),
    isText
      ? { role: "user", content: fill(prompt, input, schema) }
      : { role: "user", content: fillWithFile(prompt, input, schema) },
  ];
  return requestFor(variant, messages, repeat, folder);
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
