// A plain JSON Schema as a Standard Schema, checked by a library that generates no code.

import { validate as checkAgainst, type Schema as LibrarySchema } from "@cfworker/json-schema";
import type { JsonObject } from "../../json-object.js";
import type { Outcome, Schema } from "../../schema.js";
import type { Document, JsonSchema, SchemaObject } from "./document.js";

/** These errors only say that one further in follows. */
const LEADS_ON = /^(?:\$ref|allOf|if|(?:pattern|additional)?[pP]roperties|(?:prefix|additional)?[iI]tems)$/;
/** References followed per character of the value, and some more, before a check is given up as exponential. */
const STEPS_PER_CHARACTER = 50;
const FREE_STEPS = 10_000;

export function jsonValidator(document: Document): Schema<unknown> {
  const root = document.root as LibrarySchema;
  const draft = /draft-0?4/.test(root.$schema ?? "") ? "4" : "2020-12";
  const hasForks = guardUnions(document);
  function check(value: unknown): Outcome<unknown> {
    const lookup = hasForks ? withBudget(document.lookup, JSON.stringify(value).length) : document.lookup;
    const { valid, errors } = checkAgainst(value, root, draft, lookup, false);
    if (valid) return { value };
    const telling = errors.filter(({ keyword }) => !LEADS_ON.test(keyword));
    return {
      issues: (telling.length > 0 ? telling : errors).map(({ keyword, error, instanceLocation }) => ({
        message: keyword === "false" ? "This is not allowed here." : error,
        path: pathOf(instanceLocation, value),
      })),
    };
  }
  return { "~standard": { validate: check } };
}

const holdsReference = (schema: unknown): boolean => JSON.stringify(schema).includes('"$ref"');

/**
 * The library tries every branch of a union in full, which is exponential when several recur. So each such branch is
 * first asked what it can tell with no reference, and `anyOf` stops at one that holds. Gives whether there were any.
 */
function guardUnions({ lookup, targetOf }: Document): boolean {
  function guarded(branch: JsonSchema): JsonSchema {
    const target = typeof branch === "object" ? (targetOf(branch) ?? branch) : branch;
    if (typeof target !== "object") return branch;
    const { type, required, properties = {} } = target;
    const near = Object.fromEntries(Object.entries(properties).filter(([, schema]) => !holdsReference(schema)));
    // biome-ignore lint/suspicious/noThenProperty: `then` is a keyword of JSON Schema.
    return { if: { type, required, properties: near }, then: branch, else: false };
  }
  const forks = (branches: readonly JsonSchema[] | undefined): branches is readonly JsonSchema[] =>
    Array.isArray(branches) && branches.filter(holdsReference).length > 1;
  const unions = [...new Set(Object.values(lookup) as SchemaObject[])].filter(
    ({ anyOf, oneOf }) => forks(anyOf) || forks(oneOf),
  );
  for (const union of unions) {
    if (forks(union.oneOf)) union.oneOf = union.oneOf.map(guarded);
    if (forks(union.anyOf))
      union.anyOf = [union.anyOf.map(guarded).reduceRight((rest, branch) => ({ if: branch, else: rest }))];
  }
  return unions.length > 0;
}

function withBudget(lookup: Document["lookup"], size: number): Document["lookup"] {
  let steps = STEPS_PER_CHARACTER * size + FREE_STEPS;
  return new Proxy(lookup, {
    get(target, address: string): unknown {
      if (--steps < 0) throw new Error("Its unions took too many steps to check, and no branch had matched.");
      return target[address];
    },
  });
}

function pathOf(pointer: string, root: unknown): (string | number)[] {
  let value = root;
  return pointer
    .split("/")
    .slice(1)
    .map((escaped) => {
      const key = decodeURI(escaped).replaceAll("~1", "/").replaceAll("~0", "~");
      const step = Array.isArray(value) ? Number(key) : key;
      value = (value as JsonObject | undefined)?.[key];
      return step;
    });
}
