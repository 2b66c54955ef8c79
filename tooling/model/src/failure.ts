// What a failed call means for the next one.

/** The openai SDK's errors have this shape, and so do ours. */
export interface Failure {
  readonly message?: unknown;
  readonly status?: unknown;
  readonly code?: unknown;
  readonly headers?: Headers;
}

export class ModelError extends Error implements Failure {
  constructor(
    message: string,
    readonly status?: unknown,
    readonly code?: unknown,
  ) {
    super(message);
  }
}

/** The `code` of a call that took too long. That may be the fault of its prompt, and not of the server. */
export const TIMED_OUT = "timed-out";

export const UNSUPPORTED_PARAMETER = "unsupported_parameter";
export const BAD_PROXY = "bad-proxy";

const BAD_REQUEST = 400;
const UNAUTHORIZED = 401;
const PAYMENT_REQUIRED = 402;
const FORBIDDEN = 403;
const NOT_FOUND = 404;
const REQUEST_TIMEOUT = 408;
const CONFLICT = 409;
const UNPROCESSABLE = 422;
const TOO_MANY_REQUESTS = 429;
const FIRST_SERVER_ERROR = 500;

const KEY_OR_QUOTA_CODE = /^(?:invalid_api_key|insufficient_quota|billing_\w+)$/;
/** Some servers give 400 for these. */
const KEY_OR_CREDIT = /api.key|credit balance/i;
/** A filter or a firewall refuses one prompt, and takes the next. */
const ABOUT_ONE_PROMPT = /moderation|flagged|guardrail|content (?:policy|filter)|<html/i;

/** An error about one long prompt may name `max_tokens` too, but has none of these words. */
const NOT_TAKEN =
  /unsupported|not support|unknown|unrecogni[sz]ed|unexpected|not (?:allowed|permitted)|extra_forbidden/i;

const RETRIES = 2;
const RATE_LIMIT_RETRIES = 6;
const FIRST_WAIT_MS = 500;
/** A longer timer would fire at once. */
export const LONGEST_TIMER_MS: number = 2 ** 31 - 1;

/** Gemini sends its error in a list, and some servers send the error alone. */
export function withErrorKey(body: object): object {
  const first: unknown = Array.isArray(body) ? body[0] : body;
  return typeof first !== "object" || first === null ? body : "error" in first ? first : { error: first };
}

/** The key of the settings that a server names in refusing a request. */
export function refusedSetting({ status, message }: Failure, settings: object = {}): string | undefined {
  if ((status !== BAD_REQUEST && status !== UNPROCESSABLE) || !NOT_TAKEN.test(String(message))) return undefined;
  const words = new Set(String(message).match(/\w+/g));
  return Object.keys(settings).find((key) => words.has(key));
}

/** Whether every later call would fail too: a wrong key, an empty quota, no such model or address, or a setting that is not taken. */
export function isFatal(error: unknown): boolean {
  const { status, code, message } = (error ?? {}) as Failure;
  if (KEY_OR_QUOTA_CODE.test(String(code)) || code === UNSUPPORTED_PARAMETER || code === BAD_PROXY) return true;
  if (status === BAD_REQUEST) return KEY_OR_CREDIT.test(String(message));
  if (status === FORBIDDEN) return !ABOUT_ONE_PROMPT.test(String(message));
  return status === UNAUTHORIZED || status === PAYMENT_REQUIRED || status === NOT_FOUND;
}

export const isUnauthorized = (error: unknown): boolean => (error as Failure).status === UNAUTHORIZED;

/** Whether the server read the request, and may have minded what is in it. Some say that with a server error. */
export function isRefusal(error: unknown): boolean {
  const { status } = error as Failure;
  return typeof status === "number" && status !== TOO_MANY_REQUESTS && status <= FIRST_SERVER_ERROR && !isFatal(error);
}

/** Whether the call found no server, or lost its connection. */
export function isUnreached(error: unknown): boolean {
  const { status, code } = (error ?? {}) as Failure;
  return status === undefined && code !== TIMED_OUT;
}

/** How long to wait before the call is sent again, or undefined when it is not to be. No status is a lost connection. */
export function retryDelayMs(failure: Failure, retriesSoFar: number): number | undefined {
  const { status, headers } = failure;
  const mayPass =
    typeof status !== "number" ||
    [REQUEST_TIMEOUT, CONFLICT, TOO_MANY_REQUESTS].includes(status) ||
    status >= FIRST_SERVER_ERROR;
  const allowed = status === TOO_MANY_REQUESTS ? RATE_LIMIT_RETRIES : RETRIES;
  if (!mayPass || isFatal(failure) || retriesSoFar >= allowed) return undefined;
  const after = headers?.get("retry-after") ?? "";
  const asked = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ].find(Number.isFinite);
  return Math.min(Math.max(0, asked ?? FIRST_WAIT_MS * 2 ** retriesSoFar), LONGEST_TIMER_MS);
}
