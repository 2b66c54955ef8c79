import { once } from "node:events";
import { createServer } from "node:http";
import { connect as connectSocket } from "node:net";
import { completion, send, startModelServer } from "@tooling/testing/model-server";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { connectModel, isFatal } from "./index.js";

const KEY = "sk-test-0123456789";
const MESSAGES = [{ role: "user", content: "Hello" }];

async function connect(handler, options) {
  const handle = vi.fn(handler);
  const model = await connectModel({ baseUrl: await startModelServer(handle), model: "m", key: KEY, ...options });
  return { ask: (signal) => model(MESSAGES, { signal }), requests: () => handle.mock.calls.length };
}
const answerWith = (message, reason = "stop") => ({ choices: [{ message, finish_reason: reason }] });

afterEach(() => vi.useRealTimers().unstubAllEnvs());

// It comes first, since undici keeps one timer for the whole process, which must be the fake one.
test("a reply that takes twenty minutes arrives, and is asked for once", async () => {
  await import("undici");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const { ask, requests } = await connect(async (response) => {
    await vi.advanceTimersByTimeAsync(20 * 60 * 1000);
    send(response, 200, completion("late"));
  });
  expect([(await ask()).text, requests()]).toEqual(["late", 1]);
});

test("a call past the time limit fails, and is not sent again", async () => {
  const { ask, requests } = await connect(() => {}, { timeoutSeconds: 0.5 });
  await expect(ask()).rejects.toThrow("no reply came within 0.5 s");
  expect(requests()).toBe(1);
});

test.each([
  [
    "content in parts",
    answerWith({
      content: [
        { type: "thinking", text: "no" },
        { type: "text", text: "a" },
        { type: "text", text: "b" },
      ],
    }),
    { text: "ab", truncated: false, withheld: undefined },
  ],
  ["a refusal", answerWith({ content: null, refusal: "I can't" }), { withheld: 'The model refused: "I can\'t".' }],
  [
    "a refusal in a part",
    answerWith({ content: [{ type: "refusal", refusal: "No" }] }),
    { withheld: expect.stringContaining("refused") },
  ],
  [
    "reasoning alone",
    answerWith({ content: "", reasoning_content: "Hm" }, "length"),
    { text: "", withheld: expect.stringMatching(/only reasoning.*\(length\)/) },
  ],
  ["reasoning and an answer", answerWith({ content: "a", reasoning: "Hm" }), { text: "a", withheld: undefined }],
  ["a filtered reply", answerWith({ content: "a" }, "content_filter"), { text: "a", truncated: true }],
  ["a reply filtered whole", answerWith({}, "content_filter"), { withheld: expect.stringContaining("content_filter") }],
  ["another server's word for the end", answerWith({ content: "a" }, "eos"), { truncated: false }],
  ["no choices", { choices: [], error: null }, { withheld: expect.stringContaining("no choices") }],
  [
    "cached tokens",
    completion("a", {
      usage: { prompt_tokens: 5, completion_tokens: 1, prompt_tokens_details: { cached_tokens: 90 } },
    }),
    { usage: { input: 5, output: 1, cached: 90 } },
  ],
])("reads %s", async (_name, body, reply) => {
  const { ask } = await connect((response) => send(response, 200, body));
  expect(await ask()).toMatchObject(reply);
});

test.each([
  [401, { error: { message: `Bad key ${KEY}` } }, "Bad key [key]", true, 1],
  [429, { error: { message: "No credit", code: "insufficient_quota" } }, "No credit", true, 1],
  [400, { error: { message: "API key not valid" } }, "not valid", true, 1],
  [404, { error: { message: "No such model" } }, "No such model", true, 1],
  [200, { error: { message: "No credit", code: 402 } }, "No credit", true, 1],
  [200, { error: "Model is loading" }, "Model is loading", false, 1],
  [200, "<html>", "not a chat completion", false, 1],
  [403, { error: { message: "Your input was flagged" } }, "flagged", false, 1],
  [400, { error: { message: "Too long" } }, "Too long", false, 1],
  [503, { error: { message: "Busy" } }, "Busy", false, 3],
  [429, { error: { message: "Slow down" } }, "Slow down", false, 7],
])("status %i with %j", async (status, body, message, fatal, count) => {
  const { ask, requests } = await connect((response) => send(response, status, body, { "retry-after": "0" }));
  const error = await ask().catch((thrown) => thrown);
  expect([error.message, isFatal(error), requests()]).toEqual([expect.stringContaining(message), fatal, count]);
  await ask().catch(() => {});
  expect(requests()).toBe(fatal ? 1 : 2 * count);
});

test("a signal ends the wait that Retry-After asks for", async () => {
  const stop = new AbortController();
  const onWait = vi.fn(() => setImmediate(() => stop.abort(new Error("stopped"))));
  const { ask, requests } = await connect((response) => send(response, 429, {}, { "retry-after": "3600" }), { onWait });
  await expect(ask(stop.signal)).rejects.toThrow("stopped");
  expect([requests(), onWait.mock.calls[0][0]]).toEqual([1, 3600]);
});

test("output tokens include the reasoning that is only in the total", async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 115 };
  const { ask } = await connect((response) => send(response, 200, completion("a", { usage })));
  expect((await ask()).usage).toEqual({ input: 10, output: 105 });
});

test.each([
  [400, [{ error: { code: 400, message: 'Unknown name "seed": Cannot find field.' } }], "Cannot find field", true],
  [200, [{ error: { code: 400, message: "API key not valid" } }], "API key not valid", true],
  [400, { error: { message: "Unsupported value: 'max_tokens' is not supported" } }, 'this "max_tokens"', true],
  [422, { detail: [{ type: "extra_forbidden", loc: ["body", "seed"] }] }, 'this "seed"', true],
  [400, { message: "'max_tokens' is too large: the context has 512 tokens" }, "too large", false],
  [400, { error: { message: "Could not finish the message because max_tokens was reached" } }, "not finish", false],
  [400, [{ error: { message: "Unable to process input image" } }], "input image", false],
])("%i with %j is read", async (status, body, words, stops) => {
  const { ask, requests } = await connect((response) => send(response, status, body), {
    settings: { seed: 1, max_tokens: 9 },
  });
  for (const _ of [1, 2]) await expect(ask()).rejects.toThrow(words);
  expect(requests()).toBe(stops ? 1 : 2);
});

test("it goes through the proxy of the environment, unless NO_PROXY names the server", async () => {
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url }, socket) => {
    tunnels.push(url);
    const target = connectSocket(Number(url.split(":")[1]), "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    target
      .on("error", () => {})
      .pipe(socket.on("error", () => {}))
      .pipe(target);
    onTestFinished(() => socket.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close());
  const tunnelsWith = async (env, scheme = "http") => {
    const all = {
      http_proxy: "",
      https_proxy: "",
      no_proxy: "",
      HTTP_PROXY: "",
      HTTPS_PROXY: "",
      NO_PROXY: "",
      ...env,
    };
    for (const [name, value] of Object.entries(all)) vi.stubEnv(name, value);
    const baseUrl = (await startModelServer((response) => send(response, 200, completion("a")))).replace(
      "http",
      scheme,
    );
    const model = await connectModel({ baseUrl, model: "m", key: KEY });
    // The server speaks no TLS, so a call by https ends after its tunnel is made.
    const stop = new AbortController();
    const reply = await model(MESSAGES, {
      signal: stop.signal,
      onSend: () => tunnels.length > 0 && stop.abort(),
    }).catch(() => {});
    return [tunnels.splice(0).length > 0, reply?.text];
  };
  const address = `http://127.0.0.1:${proxy.address().port}`;
  expect(await tunnelsWith({ HTTP_PROXY: address })).toEqual([false, "a"]);
  expect(await tunnelsWith({ HTTPS_PROXY: address, NO_PROXY: "127.0.0.1" }, "https")).toEqual([false, undefined]);
  expect(await tunnelsWith({ HTTPS_PROXY: address }, "https")).toEqual([true, undefined]);
});
