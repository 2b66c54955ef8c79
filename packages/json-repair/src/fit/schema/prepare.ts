// Every kind of schema as the two things that fitting takes: a shape to fit to, and a validator with the last word.
import { isRecord } from "@kit/core";
import { ASYNC, isStandardSchema, type Outcome, type Schema } from "../../schema.js";
import type { DeepPartial } from "../../stream/json-stream.js";
import type { Shape } from "../shape.js";
import { openDocument } from "./document.js";
import { jsonValidator } from "./json-validator.js";
import { readShape } from "./read-shape.js";

/** A Standard Schema that offers Standard JSON Schema, a plain JSON Schema, or the AI SDK's `jsonSchema()`. */
export type FitSchema = object | boolean;

/** The type of a value that fits. It is `unknown` for a plain JSON Schema. */
export type OutputOf<S> = S extends { readonly "~standard": { readonly types?: infer Types } }
  ? NonNullable<Types> extends { readonly output: infer T }
    ? T
    : unknown
  : S extends { readonly jsonSchema: unknown; readonly _type: infer T }
    ? T
    : unknown;

/** What is left of a value in which some part does not fit. No transform has been applied to it. */
export type PartialOf<S> = DeepPartial<OutputOf<S> | InputOf<S>>;
type InputOf<S> = S extends { readonly "~standard": { readonly types?: infer Types } }
  ? NonNullable<Types> extends { readonly input: infer T }
    ? T
    : never
  : never;

export interface Prepared {
  readonly shape: Shape;
  readonly validator: Schema<unknown>;
  /** The schema's own validator is async, and its JSON Schema stands in for it. */
  readonly skipsValidator?: boolean;
}

interface Converter {
  input(options: { target: string; libraryOptions: object }): unknown;
}

interface SdkSchema {
  readonly jsonSchema: unknown;
  readonly validate?: (value: unknown) => { success: boolean; value?: unknown; error?: Error } | Promise<unknown>;
}

const WHAT_WORKS =
  "Give a schema of zod 4 or arktype, one of valibot in toStandardJsonSchema(), a plain JSON Schema, or the AI SDK's jsonSchema().";
const KEYWORD =
  /^(?:\$\w+|type|properties|items|prefixItems|enum|const|(?:any|one|all)Of|not|if|required|additionalProperties|description|title)$/;
/** What JSON Schema cannot say, such as a date or a refinement, is left to the validator. Each library has its own option. */
const SKIP_THE_REST = {
  unrepresentable: "any",
  errorMode: "ignore",
  fallback: ({ base }: { base: unknown }): unknown => base,
};

const prepared = new WeakMap<object, Prepared>();

/** It is done once for each schema, which must not change afterwards. */
export function prepare(schema: FitSchema): Prepared {
  if (typeof schema === "boolean") return fromJsonSchema(schema);
  if (Object(schema) !== schema) throw new TypeError(`This is not a schema. ${WHAT_WORKS}`);
  const ready =
    prepared.get(schema) ??
    (isStandardSchema(schema)
      ? fromStandard(schema)
      : "jsonSchema" in schema
        ? fromSdk(schema)
        : fromJsonSchema(schema));
  prepared.set(schema, ready);
  return ready;
}

export function converterOf(schema: unknown): Converter | undefined {
  return isStandardSchema(schema) ? (schema["~standard"] as { jsonSchema?: Converter }).jsonSchema : undefined;
}

function fromStandard(validator: Schema<unknown>): Prepared {
  const converter = converterOf(validator);
  if (!converter) throw new TypeError(`This schema offers no Standard JSON Schema. ${WHAT_WORKS}`);
  const schema = converter.input({ target: "draft-2020-12", libraryOptions: SKIP_THE_REST });
  return { shape: readShape(openDocument(schema)), validator };
}

function fromJsonSchema(schema: unknown): Prepared {
  const keys = isRecord(schema) ? Object.keys(schema) : [];
  const isPlain = isRecord(schema) && !(schema instanceof Promise) && !Object.values(schema).some(isStandardSchema);
  if (typeof schema !== "boolean" && !(isPlain && (keys.length === 0 || keys.some((key) => KEYWORD.test(key)))))
    throw new TypeError(`This is not a schema that can be read at once. ${WHAT_WORKS}`);
  const document = openDocument(schema);
  // The shape comes first, since the validator rewrites the document.
  return { shape: readShape(document), validator: jsonValidator(document) };
}

function fromSdk({ jsonSchema, validate: check }: SdkSchema): Prepared {
  const plain = fromJsonSchema(jsonSchema);
  if (!check) return plain;
  if (check.constructor.name === "AsyncFunction")
    return { ...fromJsonSchema(withOpenObjects(jsonSchema)), skipsValidator: true };
  function outcomeOf(value: unknown): Outcome<unknown> {
    const result = check?.(value);
    if (!result || result instanceof Promise) {
      result?.catch(() => {});
      throw new TypeError(ASYNC);
    }
    return result.success ? { value: result.value } : { issues: [{ message: String(result.error?.message) }] };
  }
  return { shape: plain.shape, validator: { "~standard": { validate: outcomeOf } } };
}

/** The AI SDK closes every object for the provider's sake. Whether other keys are a fault is its validator's to say. */
export function withOpenObjects(schema: unknown): object {
  return JSON.parse(
    JSON.stringify(schema, (key, value) => (key === "additionalProperties" && value === false ? undefined : value)),
  );
}
