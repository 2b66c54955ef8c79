import { dereference, type Schema as LibrarySchema } from "@cfworker/json-schema";
import { quote } from "@kit/core";

export type JsonSchema = SchemaObject | boolean;

/** The keywords that Kit reads. */
export interface SchemaObject {
  $schema?: string;
  $ref?: string;
  type?: string | readonly string[];
  const?: unknown;
  enum?: readonly unknown[];
  properties?: Record<string, JsonSchema>;
  patternProperties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema;
  required?: readonly string[];
  items?: JsonSchema | JsonSchema[];
  prefixItems?: readonly JsonSchema[];
  additionalItems?: JsonSchema;
  allOf?: readonly JsonSchema[];
  anyOf?: readonly JsonSchema[];
  oneOf?: readonly JsonSchema[];
  if?: JsonSchema;
  then?: JsonSchema;
  else?: JsonSchema;
  not?: JsonSchema;
}

/** A copy of a JSON Schema, with its references looked up. */
export interface Document {
  readonly root: JsonSchema;
  /** Every schema in it, by its address. */
  readonly lookup: Record<string, LibrarySchema | boolean>;
  /** Where a schema's `$ref` leads, if it has one. */
  targetOf(schema: SchemaObject): JsonSchema | undefined;
}

export function openDocument(schema: unknown): Document {
  // The library writes into the schema that it is given.
  const root: LibrarySchema = JSON.parse(JSON.stringify(schema));
  const lookup = dereference(root);
  return {
    root: root as JsonSchema,
    lookup,
    targetOf(from): JsonSchema | undefined {
      if (from.$ref === undefined) return undefined;
      const target = lookup[(from as LibrarySchema).__absolute_ref__ ?? ""];
      if (target === undefined)
        throw new TypeError(`The schema's $ref ${quote(from.$ref, 200)} is not within it. Put its target in $defs.`);
      return target as JsonSchema;
    },
  };
}
