import { readJsonLines } from "@tooling/testing";
import fc from "fast-check";
import { families } from "./formats/built-in.js";
import { listOf } from "./formats/format.js";
import { createTurnStream } from "./index.js";

/** Our own calls, as the published chat templates of 62 models write them. */
export const RENDERED = readJsonLines(new URL("../fixtures/turns.jsonl", import.meta.url));
export const REPORTED = readJsonLines(new URL("../fixtures/reported-turns.jsonl", import.meta.url));

export const object = (properties) => ({ type: "object", properties });
export const TEXT = { type: "string" };
export const tools = {
  save: object({ path: TEXT, text: TEXT, n: { type: "integer" }, tags: { type: "array", items: TEXT } }),
  now: object({}),
};

export const withoutIds = (result) =>
  result.value?.calls.map(({ name, arguments: given }) => ({ name, arguments: given }));
export const joined = (events, type) => events.map((event) => (event.type === type ? event.text : "")).join("");

export function eventsOf(chunks, options) {
  const stream = createTurnStream({ snapshots: true, ...options });
  return [...[...chunks].flatMap((chunk) => stream.push(chunk)), ...stream.end()];
}

export const CALL_FORMATS = families().flatMap(({ calls = [] }) => calls);

const fill = (delimiter = "", fields = {}) =>
  delimiter.replace(/\{(\w+)\}/g, (_, field) => ({ tool: fields.name, id: "a1", line: "\n", ...fields })[field] ?? "");
const json = JSON.stringify;

function argumentsIn(form, given) {
  const each = (write, between) => Object.entries(given).map(write).join(between);
  if (form.as === "python") return `(${each(([key, value]) => `${key}=${json(value)}`, ", ")})`;
  if (form.as !== "tags") {
    const quoted = (value) =>
      Array.isArray(value)
        ? `[${value.map(quoted)}]`
        : typeof value === "string"
          ? form.quote + value + form.quote
          : value;
    return form.quote ? `{${each(([key, value]) => `${key}:${quoted(value)}`, ",")}}` : json(given);
  }
  const [before, after] = form.padding ?? ["", ""];
  return each(([key, value]) => {
    const isText = typeof value === "string";
    const fields = { key, type: isText ? form.textType : "other" };
    const [opens, closes] = [form.value.opens, form.value.closes].map((delimiters) =>
      fill(listOf(delimiters)[0], fields),
    );
    return opens + before + (isText ? value : json(value)) + after + closes;
  }, "");
}

/** The calls as a format's first delimiters write them. */
export function write({ list, call, arguments: form }, calls) {
  const [opens, separator, closes] = [list?.opens, list?.separator, list?.closes].map(
    (delimiters) => listOf(delimiters)[0] ?? "",
  );
  const written = calls.map(({ name, arguments: given }, i) => {
    const opener = listOf(call?.opens)[0]?.startsWith("{start}") && i > 0 ? call.opens[1] : listOf(call?.opens)[0];
    const body =
      form.as === "json-call"
        ? json(form.nameIsKey ? { [name]: given } : { name, arguments: given })
        : argumentsIn(form, given);
    return fill(opener, { name }) + body + fill(listOf(call?.closes)[0], { name });
  });
  const isOneList = separator !== "" || call?.closes !== undefined || opens === "";
  const wrap = (body) =>
    `${fill(opens).replace(/tool_code/, "$&\n")}${body}${closes}${closes === "]" ? listOf(list.closes).find((delimiter) => /^<|^`/.test(delimiter)) : ""}`;
  return isOneList ? wrap(written.join(separator)) : written.map(wrap).join("");
}

/**
 * Each delimiter of the format that a value may hold. Where nothing is escaped, words stand around each, since a
 * closing delimiter that the next key follows at once is a closing delimiter to any reader.
 */
export function callsFor({ list, call, arguments: form }) {
  const delimiters = [
    list?.opens,
    list?.closes,
    call?.opens,
    call?.closes,
    form.value?.opens,
    form.value?.closes,
    form.quote,
  ]
    .flatMap((each) => listOf(each).slice(0, 1))
    .map((delimiter) => fill(delimiter, { name: "save", key: "text", type: "string" }).trim());
  const isRaw = form.as === "tags" || form.quote;
  const signs = ["a", " ", "\n", '"', "'", "\\", "}", "]", ")", "<b>", "02134", "null", "</think>", "```", "é😀"];
  const text = fc.string({
    unit: fc.constantFrom(...signs, ...delimiters.map((delimiter) => (isRaw ? `at ${delimiter} then` : delimiter))),
    maxLength: 5,
  });
  const plain = { noNullPrototype: true };
  const given = fc.record(
    { path: text, n: fc.nat(), text, tags: fc.array(fc.constantFrom("a", "b c")) },
    { ...plain, requiredKeys: [] },
  );
  return fc.array(
    fc.oneof(
      { weight: 5, arbitrary: fc.record({ name: fc.constant("save"), arguments: given }, plain) },
      { weight: 1, arbitrary: fc.constant({ name: "now", arguments: {} }) },
    ),
    { minLength: 1, maxLength: 3 },
  );
}
