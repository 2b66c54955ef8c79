// The `extract` of an experiment file: ask the model unless its reply is stored, and fit that to the schema.
import { type Diagnostic, fail } from "@kit/core";
import { fitJson } from "@kit/json-repair/fit";
import { UsageError, unwritable } from "@tooling/command";
import { replaceFile } from "@tooling/command/write";
import { type Client, type ClientOptions, connectModel, isFatal, isUnreached } from "@tooling/model";
import { type LogCode, NO_REPLY } from "../codes.js";
import { FIELD_BY_FIELD } from "../fields/remarks.js";
import type { ExperimentOptions } from "../node/run-experiment.js";
import type { Secrets } from "../secrets/secrets.js";
import type { Experiment, ModelVariant } from "./read-experiment.js";
import { REPLY_FORMAT, type Request, requestOf, type StoredReply, storedReply } from "./replies.js";

export interface Asker {
  readonly extract: ExperimentOptions<string, ModelVariant>["extract"];
  /** Aborted when asking on would be no use. */
  readonly stop: AbortController;
  /** `calls` counts each request that was sent, whatever came of it. */
  readonly tally: { calls: number; unanswered: Diagnostic<LogCode>[] };
}

export type Server = Omit<ClientOptions, "model" | "settings">;

/** After this many calls in a row that reached no server, it is taken to be down. */
const MOST_UNREACHED = 5;
const TOKENS_PER_PRICE = 1e6;

/** Without `server`, every reply must be stored. */
export async function createAsker(
  { variants, secret = [] }: Experiment,
  secrets: Secrets,
  folder: string,
  server: Server | undefined,
): Promise<Asker> {
  const clients = new Map<ModelVariant, Client>();
  for (const variant of server ? variants : []) {
    const client = await connectModel({ ...(server as Server), model: variant.model, settings: variant.settings });
    if (!client) throw new UsageError("run needs the openai package. Run: npm install openai");
    clients.set(variant, client);
  }
  const stop = new AbortController();
  const tally: Asker["tally"] = { calls: 0, unanswered: [] };
  /** Two variants may ask the same. */
  const underWay = new Map<string, Promise<StoredReply>>();
  let unreached = 0;

  async function call(request: Request, variant: ModelVariant, expected: object): Promise<StoredReply> {
    let started = performance.now();
    const client = clients.get(variant) as Client;
    const onSend = (): void => {
      started = performance.now();
      tally.calls++;
    };
    const reply = await client(request.messages, { onSend }).catch((error: Error) => {
      unreached = isUnreached(error) ? unreached + 1 : 0;
      if (isFatal(error) || unreached >= MOST_UNREACHED) stop.abort();
      // A server may quote the document.
      const reason = secrets.hideAbout(expected, secret, error.message);
      tally.unanswered.push({ code: NO_REPLY, severity: "error", message: `${variant.name}: ${reason}` });
      error.name = NO_REPLY;
      throw error;
    });
    unreached = 0;
    const stored = { ...REPLY_FORMAT, ...reply, latency_ms: Math.round(performance.now() - started) };
    await replaceFile(request.file, `${JSON.stringify(stored)}\n`).catch((error: unknown) => {
      tally.unanswered.push(unwritable("keep the reply", request.file, error));
      stop.abort();
    });
    return stored;
  }

  const extract: Asker["extract"] = async (testCase, variant, { repeat, record }) => {
    const request = requestOf({ case: testCase, variant, repeat }, folder);
    if (!underWay.has(request.file))
      underWay.set(
        request.file,
        storedReply(request).then((stored) => stored ?? call(request, variant, testCase.expected)),
      );
    record({ usage: { latencyMs: undefined } });
    const { text, truncated, withheld, usage, latency_ms } = await (underWay.get(request.file) as Promise<StoredReply>);
    const { price } = variant;
    const cost = usage && price && (usage.input * price.input + usage.output * price.output) / TOKENS_PER_PRICE;
    record({
      response: text,
      usage: { inputTokens: usage?.input, outputTokens: usage?.output, cost, latencyMs: latency_ms },
    });
    if (withheld && !text.trim()) return fail({ code: "no-text", severity: "error", message: withheld });
    const fitted = fitJson(text, variant.schema, { finished: !truncated, ...FIELD_BY_FIELD });
    const cutOff = {
      code: "cut-off",
      severity: "warning",
      message: "The server ended the reply. Raise max_tokens in the settings.",
    };
    return truncated ? { ...fitted, diagnostics: [...fitted.diagnostics, cutOff] } : fitted;
  };
  return { extract, stop, tally };
}
