// The text, the reasoning and the tool calls of any open model's reply, whole or as it streams.

export type { TurnCode } from "./codes.js";
export type { Turn, TurnCall, TurnEvent } from "./events.js";
export type { TurnFormat } from "./formats/format.js";
export { learnFormat } from "./learn/learn-format.js";
export { type TurnMiddlewareOptions, turnMiddleware } from "./middleware.js";
export { readTurn } from "./read-turn.js";
export { createTurnStream, streamTurn, type TurnStream } from "./stream-turn.js";
export type { TurnOptions } from "./turn-reading.js";
