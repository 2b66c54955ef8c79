import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { commandOf } from "@tooling/testing";
import { callCommand } from "@tooling/testing/call-command";
import { completion, send, startModelServer } from "@tooling/testing/model-server";

export const call = (cwd, ...args) => callCommand("log-schema", args, { cwd });
export const read = (cwd, file) => readFileSync(join(cwd, file), "utf8");

/** In a process of its own. */
export function start(cwd, ...args) {
  const child = spawn(process.execPath, [commandOf("log-schema"), ...args], { cwd });
  const ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  return Object.assign(
    ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })),
    { child },
  );
}

/** `answer` gets the last message's content, and gives the reply as data or text. With undefined, it has answered itself. */
export async function serveAnswers(answer) {
  const asked = [];
  const url = await startModelServer((response, body, request) => {
    asked.push({ ...body, authorization: request.headers.authorization });
    const reply = answer(body.messages.at(-1).content, response, asked.length);
    const usage = { prompt_tokens: 100, completion_tokens: 50 };
    if (reply !== undefined)
      send(response, 200, completion(typeof reply === "string" ? reply : JSON.stringify(reply), { usage }));
  });
  return { url, flags: ["--base-url", url], asked };
}

export const logsIn = (cwd, folder = "e-logs") =>
  readdirSync(join(cwd, folder))
    .filter((name) => name.endsWith(".json"))
    .map((name) => JSON.parse(read(cwd, join(folder, name))));

/** JSON Lines of cases whose documents are their numbers. */
export const casesOf = (count, expectedOf) =>
  Array.from({ length: count }, (_, i) => JSON.stringify({ id: `c${i}`, input: `${i}`, expected: expectedOf(i) })).join(
    "\n",
  );

/** A PNG of one pixel. */
export const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
