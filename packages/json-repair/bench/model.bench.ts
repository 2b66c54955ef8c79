// How many of a small model's replies become a valid value, and how often that holds something the reply does not.
import { readFileSync } from "node:fs";
import { type Schema, Validator } from "@cfworker/json-schema";
import { unwrap } from "@kit/core";
import { fitJson } from "@kit/json-repair/fit";
import { printTable } from "@tooling/bench";
import { jsonrepair } from "jsonrepair";
import { bamlParser, type PlainSchema } from "./baml.js";

interface Row {
  readonly schema: string;
  readonly reply: string;
  readonly finish_reason: string;
}

const read = (name: string): string => readFileSync(new URL(`../src/fixtures/${name}`, import.meta.url), "utf8");
const schemas: Record<string, PlainSchema> = JSON.parse(read("model-schemas.json"));
const rows = read("model-replies.jsonl")
  .trim()
  .split("\n")
  .map((line): Row => JSON.parse(line));
const bamlParsers = new Map(Object.entries(schemas).map(([name, schema]) => [name, bamlParser(schema)]));

/** BAML gives null for an optional key that is absent, which is not held against it. */
function withoutAbsent(value: unknown, { items, properties, required = [] }: PlainSchema): unknown {
  if (items && Array.isArray(value)) return value.map((each) => withoutAbsent(each, items));
  if (!properties || typeof value !== "object" || value === null) return value;
  const present = Object.entries(value).filter(([key, part]) => part !== null || required.includes(key));
  return Object.fromEntries(present.map(([key, part]) => [key, withoutAbsent(part, properties[key] as PlainSchema)]));
}

const READERS: Record<string, (row: Row, schema: PlainSchema) => unknown> = {
  "JSON.parse": ({ reply }) => JSON.parse(reply),
  jsonrepair: ({ reply }) => JSON.parse(jsonrepair(reply)),
  BAML: ({ reply, schema: name }, schema) => withoutAbsent(bamlParsers.get(name)?.(reply), schema),
  Kit: ({ reply, finish_reason: reason }, schema) => unwrap(fitJson(reply, schema, { finished: reason === "stop" })),
};

const lettersOf = (text: string): string => text.toLowerCase().replace(/\\[bfnrt]|[^\p{L}\d]/gu, "");

/** Whether some leaf, or an empty list, is nowhere in the reply in any spelling. */
function holdsUnstated(value: unknown, reply: string): boolean {
  if (Array.isArray(value) && value.length === 0) return !/\[\s*\]/.test(reply);
  if (value === null) return !/\b(?:null|none|n\/a)\b/i.test(reply);
  if (typeof value === "object") return Object.values(value).some((part) => holdsUnstated(part, reply));
  if (typeof value === "boolean") return !(value ? /\b(?:true|yes)\b/i : /\b(?:false|no)\b/i).test(reply);
  if (typeof value === "number")
    return !(reply.replace(/(?<=\d),(?=\d{3})/g, "").match(/\d+(?:\.\d+)?/g) ?? [])
      .map(Number)
      .includes(Math.abs(value));
  return !lettersOf(reply).includes(lettersOf(String(value)));
}

printTable(
  `${rows.length} replies of a small model`,
  Object.entries(READERS).map(([Reader, readReply]) => {
    const valid = rows.flatMap((row) => {
      const schema = schemas[row.schema] as PlainSchema;
      try {
        const value = readReply(row, schema);
        return new Validator(structuredClone(schema) as Schema).validate(value).valid
          ? [{ value, reply: row.reply }]
          : [];
      } catch {
        return [];
      }
    });
    const unstated = valid.filter(({ value, reply }) => holdsUnstated(value, reply)).length;
    const share = (count: number): string => `${count} (${Math.round((100 * count) / rows.length)}%)`;
    return {
      Reader,
      "A valid value": share(valid.length),
      "With something that the reply lacks": unstated,
      Without: share(valid.length - unstated),
    };
  }),
);
