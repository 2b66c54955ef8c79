import { setTimeout } from "node:timers/promises";
import type { APIError, ClientOptions as SdkOptions } from "openai";
import { getProxyForUrl } from "proxy-from-env";
import { isBaseUrl } from "./base-url.js";
import {
  BAD_PROXY,
  type Failure,
  isFatal,
  LONGEST_TIMER_MS,
  ModelError,
  refusedSetting,
  retryDelayMs,
  TIMED_OUT,
  UNSUPPORTED_PARAMETER,
  withErrorKey,
} from "./failure.js";
import { type Reply, readCompletion } from "./read-completion.js";

export interface ClientOptions {
  readonly baseUrl: string;
  readonly model: string;
  /** More keys for each request, such as `temperature`. */
  readonly settings?: object;
  /** Default: `OPENAI_API_KEY`. With a key of its own, or `""`, the server gets nothing else of that account either. */
  readonly key?: string;
  /** For one reply. A call that takes longer fails, and is not sent again. Default: an hour. */
  readonly timeoutSeconds?: number;
  /** Called before each wait for a retry. */
  readonly onWait?: (seconds: number, reason: string) => void;
}

interface CallOptions {
  readonly signal?: AbortSignal;
  /** Called before each try. */
  readonly onSend?: () => void;
}

export type ContentPart =
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "image_url"; readonly image_url: { readonly url: string } }
  | { readonly type: "file"; readonly file: { readonly filename: string; readonly file_data: string } };
export type Message =
  | { readonly role: "system" | "user" | "assistant"; readonly content: string }
  | { readonly role: "user"; readonly content: ContentPart[] };
export type Client = (messages: Message[], options?: CallOptions) => Promise<Reply>;

/** A key of fewer letters is a stand-in, and hiding it would garble replies. */
const SHORTEST_KEY = 8;
/** A model on this machine, which a proxy elsewhere could not reach. */
const LOCAL_SERVER = /^http:\/\/(?:localhost|127(?:\.\d+){3}|\[::1\])(?:[:/]|$)/i;

/**
 * A model on an OpenAI-compatible server, or undefined when the openai package is not installed. It retries rate
 * limits, server errors and lost connections. After a failure that `isFatal`, it sends nothing more.
 */
export async function connectModel(options: ClientOptions): Promise<Client | undefined> {
  const { baseUrl, model, settings, key = process.env.OPENAI_API_KEY?.trim(), timeoutSeconds = 3600, onWait } = options;
  const [sdk, { Agent, ProxyAgent, fetch }] = await Promise.all([
    import("openai").catch(() => undefined),
    import("undici"),
  ]);
  if (!sdk) return undefined;
  class Server extends sdk.default {
    protected override makeStatusError(
      status: number,
      body: object,
      message: string | undefined,
      headers: Headers,
    ): APIError {
      return super.makeStatusError(status, withErrorKey(body), message, headers);
    }
  }
  // Node's fetch gives up on a server that is silent for five minutes, as one is while a slow model writes.
  const patience = { headersTimeout: 0, bodyTimeout: 0 };
  const proxy = LOCAL_SERVER.test(baseUrl) ? "" : getProxyForUrl(baseUrl);
  if (proxy && !isBaseUrl(proxy))
    return () =>
      Promise.reject(
        new ModelError(
          "the proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not an http or https address.",
          undefined,
          BAD_PROXY,
        ),
      );
  const server = new Server({
    ...(options.key !== undefined && { organization: null, project: null }),
    baseURL: baseUrl,
    // Local servers take any key, but the SDK wants one.
    apiKey: key || "none",
    logLevel: "off",
    // The SDK's own waits cannot be ended, and it sends a call that timed out again.
    maxRetries: 0,
    timeout: LONGEST_TIMER_MS,
    fetch: fetch as unknown as SdkOptions["fetch"],
    fetchOptions: {
      dispatcher: proxy ? new ProxyAgent({ ...patience, uri: proxy }) : new Agent(patience),
    } as SdkOptions["fetchOptions"],
  });
  // Servers echo the key in errors.
  const hideKey = (text: string): string => (key && key.length >= SHORTEST_KEY ? text.replaceAll(key, "[key]") : text);
  const refused = new AbortController();

  return async (messages, { signal = new AbortController().signal, onSend } = {}) => {
    for (let retries = 0; ; retries++) {
      refused.signal.throwIfAborted();
      onSend?.();
      const deadline = AbortSignal.timeout(Math.min(timeoutSeconds * 1000, LONGEST_TIMER_MS));
      try {
        const body = await server.chat.completions.create(
          { ...settings, model, messages },
          { signal: AbortSignal.any([signal, deadline]) },
        );
        const reply = readCompletion(body);
        return { ...reply, text: hideKey(reply.text), withheld: reply.withheld && hideKey(reply.withheld) };
      } catch (error) {
        signal.throwIfAborted();
        if (deadline.aborted)
          throw new ModelError(`no reply came within ${timeoutSeconds} s. Raise --timeout.`, undefined, TIMED_OUT);
        const { status, code } = error as Failure;
        const reason = hideKey(describe(error as Error));
        const setting = refusedSetting(error as Failure, settings);
        const failure = setting
          ? new ModelError(
              `${reason} The server does not take this "${setting}". Change it, or leave it out.`,
              status,
              UNSUPPORTED_PARAMETER,
            )
          : new ModelError(reason, status, code);
        if (isFatal(failure)) refused.abort(failure);
        const delay = retryDelayMs(error as Failure, retries);
        if (delay === undefined) throw failure;
        onWait?.(delay / 1000, failure.message);
        // What ends the wait early is thrown on the next turn.
        await setTimeout(delay, undefined, { signal: AbortSignal.any([signal, refused.signal]) }).catch(() => {});
      }
    }
  };
}

/** "Connection error." says little, and its deepest cause says which. */
function describe(error: Error): string {
  let cause = error;
  while (cause.cause instanceof Error) cause = cause.cause;
  return cause === error ? error.message : `${error.message} (${cause.message || (cause as Failure).code})`;
}
