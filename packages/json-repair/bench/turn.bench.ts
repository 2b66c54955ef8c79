// Turns beside @ai-sdk-tool/parser: how many are read right, and how long a reply takes, whole and as a stream.
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import {
  hermesProtocol,
  morphXmlProtocol,
  qwen3CoderProtocol,
  type TCMProtocol,
  yamlXmlProtocol,
} from "@ai-sdk-tool/parser";
import { unwrap } from "@kit/core";
import { readTurn, turnMiddleware } from "@kit/json-repair/turn";
import { measure, median, ms, printTable, times } from "@tooling/bench";

type Tools = Record<string, object>;
type PeerTools = Parameters<TCMProtocol["parseGeneratedText"]>[0]["tools"];
type Part = ReturnType<TCMProtocol["createStreamParser"]>["readable"] extends ReadableStream<infer T> ? T : never;
interface Row {
  readonly reply: string;
  readonly tools: Tools;
  readonly calls: readonly object[];
}

const PEERS = {
  hermes: hermesProtocol(),
  qwen3Coder: qwen3CoderProtocol(),
  morphXml: morphXmlProtocol(),
  yamlXml: yamlXmlProtocol(),
};
const CHUNK_LENGTH = 4;
const forPeer = (tools: Tools): PeerTools =>
  Object.entries(tools).map(([name, inputSchema]) => ({ type: "function", name, inputSchema }));

const rows = readFileSync(new URL("../src/fixtures/turns.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line): Row => JSON.parse(line))
  .filter(({ calls }) => calls.length > 0);
const byKit = ({ reply, tools }: Row): unknown =>
  unwrap(readTurn(reply, { tools })).calls.map(({ name, arguments: given }) => ({ name, arguments: given }));
const byPeer =
  (peer: TCMProtocol) =>
  (row: Row): unknown =>
    peer
      .parseGeneratedText({ text: row.reply, tools: forPeer(row.tools) })
      .flatMap((part) =>
        part.type === "tool-call" ? [{ name: part.toolName, arguments: JSON.parse(part.input) }] : [],
      );
const rightBy = (read: (row: Row) => unknown): Row[] => rows.filter((row) => isDeepStrictEqual(read(row), row.calls));

printTable(`Turns with calls read right, of ${rows.length}`, [
  { Reader: "Kit", Right: rightBy(byKit).length, "Its time ÷ Kit's, on those": "" },
  ...Object.entries(PEERS).map(([Reader, peer]) => {
    const right = rightBy(byPeer(peer));
    const took = right.length > 0 && measure({ kit: () => right.map(byKit), peer: () => right.map(byPeer(peer)) });
    return { Reader, Right: right.length, "Its time ÷ Kit's, on those": took ? times(took.peer / took.kit) : "" };
  }),
]);

const tools = forPeer({ save: { type: "object", properties: { text: { type: "string" } } } });
const code = (size: number): string => 'if (a < b) { return "<b>x</b>"; }\n'.repeat(size / 34);
const REPLIES: Record<string, readonly [TCMProtocol, (size: number) => string]> = {
  "an argument in JSON": [
    PEERS.hermes,
    (size) => `<tool_call>${JSON.stringify({ name: "save", arguments: { text: code(size) } })}</tool_call>`,
  ],
  "an argument in tags": [
    PEERS.qwen3Coder,
    (size) => `<tool_call>\n<function=save>\n<parameter=text>\n${code(size)}\n</parameter>\n</function>\n</tool_call>`,
  ],
  text: [PEERS.hermes, (size) => "A plain answer, as an assistant gives it. ".repeat(size / 42)],
};

function streamOf(reply: string): ReadableStream<Part> {
  let at = 0;
  return new ReadableStream({
    pull(controller): void {
      if (at < reply.length)
        controller.enqueue({ type: "text-delta", id: "0", delta: reply.slice(at, at + CHUNK_LENGTH) });
      else {
        controller.enqueue({ type: "finish", finishReason: { unified: "stop" } } as Part);
        controller.close();
      }
      at += CHUNK_LENGTH;
    },
  });
}

/** The median of three runs, or one that takes over three seconds. */
async function timeOf(open: () => Promise<ReadableStream>): Promise<number> {
  const samples: number[] = [];
  while (samples.length < 3 && (samples[0] ?? 0) < 3000) {
    const start = performance.now();
    await (await open()).pipeTo(new WritableStream());
    samples.push(performance.now() - start);
  }
  return median(samples);
}

const withKit = (reply: string): Promise<number> =>
  timeOf(
    async () =>
      (await turnMiddleware().wrapStream({ doStream: async () => ({ stream: streamOf(reply) }), params: { tools } }))
        .stream,
  );

const table = [];
for (const [name, [peer, write]] of Object.entries(REPLIES)) {
  const reply = write(1e5);
  const [small, large] = [await withKit(reply), await withKit(write(1e6))];
  const byPeer = await timeOf(async () => streamOf(reply).pipeThrough(peer.createStreamParser({ tools })));
  table.push({
    "100 KB of": name,
    Kit: ms(small),
    "@ai-sdk-tool/parser ÷ Kit": times(byPeer / small),
    "1 MB ÷ 100 KB": times(large / small),
  });
}
printTable(`As a middleware, in chunks of ${CHUNK_LENGTH} characters`, table);
