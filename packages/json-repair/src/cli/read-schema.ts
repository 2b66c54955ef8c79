import { unwrap } from "@kit/core";
import { readText, UsageError } from "@tooling/command";
import { type FitSchema, prepare } from "../fit/schema/prepare.js";
import { MAX_LENGTH } from "../options.js";

/** A schema that cannot be used is a usage error, before any reply is read. */
export async function readSchema(file: string): Promise<FitSchema> {
  const text = await readText(file, MAX_LENGTH);
  try {
    const schema: FitSchema = JSON.parse(unwrap(text));
    prepare(schema);
    return schema;
  } catch (error) {
    throw new UsageError(`--schema ${file} is not a JSON Schema: ${(error as Error).message}`);
  }
}
