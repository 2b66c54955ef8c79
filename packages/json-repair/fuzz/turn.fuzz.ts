import { deepEqual } from "node:assert/strict";
import { columnOf, type Target } from "@tooling/fuzz";
import { chunksOf } from "../src/replies.test-data.js";
import { createTurnStream, readTurn } from "../src/turn/index.js";
import { checked, FIXTURES, REPLIES } from "./replies.js";

const takes = (properties: object): object => ({ type: "object", properties });
const tools = {
  get_weather: takes({ city: { type: "string" }, days: { type: "integer" } }),
  find_orders: takes({ zip: { type: "string" }, tags: { type: "array" }, price: { type: "object" } }),
  shell: takes({ cmd: { type: "string" } }),
};

export const target: Target = {
  seeds: [
    ...new Set([
      ...columnOf(`${FIXTURES}/turns.jsonl`, "reply"),
      ...columnOf(`${FIXTURES}/reported-turns.jsonl`, "reply"),
    ]),
    ...REPLIES.slice(0, 40),
  ],
  check(text) {
    const options = { tools: text.length % 2 === 0 ? tools : undefined, startsInReasoning: text.length % 7 === 0 };
    const result = checked(text, () => readTurn(text, options));
    const stream = createTurnStream(options);
    const events = [...chunksOf(text, [1 + (text.length % 5), 9, 1]).flatMap(stream.push), ...stream.end()];
    deepEqual(events.at(-1), { type: "end", result });
    return result;
  },
};
