// An OpenAI-compatible server on loopback, for one test.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** Gives the base URL. `handle` gets each request's parsed body. */
export async function startModelServer(
  handle: (response: ServerResponse, body: unknown, request: IncomingMessage) => void,
): Promise<string> {
  const server = createServer(async (request, response) => handle(response, await json(request), request));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
}

export function send(response: ServerResponse, status: number, body: unknown, headers: object = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export function completion(content: unknown, rest: object = {}, reason = "stop"): object {
  return {
    object: "chat.completion",
    choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: reason }],
    ...rest,
  };
}
