// Asks a model unless its reply is kept, and keeps what it is paid for.
import type { Diagnostic } from "@kit/core";
import { UsageError, unwritable } from "@tooling/command";
import { replaceFile } from "@tooling/command/write";
import {
  BASE_URL_IS,
  type Client,
  type ClientOptions,
  connectModel,
  isFatal,
  isUnauthorized,
  isUnreached,
} from "@tooling/model";
import type { Usage } from "../case-log.js";
import { type LogCode, NO_REPLY } from "../codes.js";
import { adviceOnFiles, messagesToSend } from "./messages.js";
import type { Endpoint } from "./read-variant.js";
import { REPLY_FORMAT, type Request, type StoredReply, storedReply } from "./replies.js";

/** `OPENAI_API_KEY` is not sent to a server that a variant names for itself. */
const NO_KEY = "";

/** `baseUrl` is for the endpoints that have none of their own. */
export type Defaults = Partial<Pick<ClientOptions, "baseUrl" | "timeoutSeconds" | "onWait">>;

/** After this many calls in a row that did not reach it, a server is taken to be down. */
const MOST_UNREACHED = 5;
const TOKENS_PER_PRICE = 1e6;

/** Who asks, for the messages. `hide` takes the secrets out of what a server says, since it may quote the document. */
export interface Asker {
  readonly name: string;
  readonly endpoint: Endpoint;
  readonly hide: (text: string) => string;
}

export class Caller {
  /** Aborted when asking on would be no use. */
  readonly stop: AbortController = new AbortController();
  /** Each request that was sent, whatever came of it. */
  readonly calls: Map<Endpoint, number> = new Map();
  readonly unanswered: { readonly endpoint: Endpoint; readonly diagnostic: Diagnostic<LogCode> }[] = [];
  private readonly clients = new Map<Endpoint, Promise<Client>>();
  private readonly unreached = new Map<string | undefined, number>();
  /** Two variants may ask the same. */
  private readonly underWay = new Map<string, Promise<StoredReply>>();

  constructor(private readonly defaults: Defaults) {}

  /** Throws a `UsageError` when it lacks an address, a key or the openai package. It sends nothing. */
  connect(endpoint: Endpoint): Promise<Client> {
    const client = this.clients.get(endpoint) ?? this.newClient(endpoint);
    this.clients.set(endpoint, client);
    return client;
  }

  private async newClient({ model, settings, base_url: own, api_key_env: variable }: Endpoint): Promise<Client> {
    const baseUrl = own ?? this.defaults.baseUrl;
    if (baseUrl === undefined)
      throw new UsageError(`Requests to ${model} must be sent. Give --base-url or a base_url, ${BASE_URL_IS}.`);
    const defaultKey = own === undefined ? undefined : NO_KEY;
    const key = variable ? process.env[variable]?.trim() : defaultKey;
    if (variable && !key) throw new UsageError(`Set ${variable}, which api_key_env names as the key for ${model}.`);
    const client = await connectModel({ ...this.defaults, baseUrl, model, settings, key });
    if (!client) throw new UsageError("run needs the openai package. Run: npm install openai");
    return client;
  }

  /** Rejects with an error named `no-reply`. */
  ask(request: Request, asker: Asker): Promise<StoredReply> {
    const reply =
      this.underWay.get(request.file) ?? storedReply(request).then((stored) => stored ?? this.call(request, asker));
    this.underWay.set(request.file, reply);
    return reply;
  }

  private async call(request: Request, asker: Asker): Promise<StoredReply> {
    const { endpoint } = asker;
    let started = performance.now();
    const onSend = (): void => {
      started = performance.now();
      this.calls.set(endpoint, (this.calls.get(endpoint) ?? 0) + 1);
    };
    const reply = await this.connect(endpoint)
      .then((client) => client(messagesToSend(request.messages), { onSend }))
      .catch((error: Error) => Promise.reject(this.failed(error, request, asker)));
    this.unreached.delete(endpoint.base_url);
    const stored = { ...REPLY_FORMAT, ...reply, latency_ms: Math.round(performance.now() - started) };
    await replaceFile(request.file, `${JSON.stringify(stored)}\n`).catch((error: unknown) => {
      this.unanswered.push({ endpoint, diagnostic: unwritable("keep the reply", request.file, error) });
      this.stop.abort();
    });
    return stored;
  }

  private failed(error: Error, { messages }: Request, { name, endpoint, hide }: Asker): Error {
    const unreached = isUnreached(error) ? (this.unreached.get(endpoint.base_url) ?? 0) + 1 : 0;
    this.unreached.set(endpoint.base_url, unreached);
    if (error instanceof UsageError || isFatal(error) || unreached >= MOST_UNREACHED) this.stop.abort();
    const lacksKey = isUnauthorized(error) && endpoint.base_url && !endpoint.api_key_env;
    const reason = `${error.message}${lacksKey ? " No key was sent: name its variable in api_key_env." : adviceOnFiles(error, messages)}`;
    this.unanswered.push({
      endpoint,
      diagnostic: { code: NO_REPLY, severity: "error", message: `${name}: ${hide(reason)}` },
    });
    return Object.assign(new Error(reason), { name: NO_REPLY });
  }
}

export function usageOf({ usage, latency_ms: latencyMs }: StoredReply, { price }: Endpoint): Usage {
  const cost = usage && price && (usage.input * price.input + usage.output * price.output) / TOKENS_PER_PRICE;
  return { inputTokens: usage?.input, outputTokens: usage?.output, cost, latencyMs };
}
