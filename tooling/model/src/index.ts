// The commands' client for OpenAI-compatible servers. A package that uses it depends on undici, proxy-from-env and zod, and has openai
// as an optional peer.
export { BASE_URL_IS, isBaseUrl } from "./base-url.js";
export { type Client, type ClientOptions, type ContentPart, connectModel, type Message } from "./client.js";
export { isFatal, isRefusal, isUnauthorized, isUnreached } from "./failure.js";
export { wasCutOff } from "./finish-reason.js";
