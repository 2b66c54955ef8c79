// What experiment.yaml may hold. The descriptions are what an editor shows.
import { type Diagnostic, quote } from "@kit/core";
import { BASE_URL_IS, isBaseUrl } from "@tooling/model";
import * as z from "zod";
import { labelsShape } from "../case-log.js";
import type { LogCode } from "../codes.js";
import { DECIMAL_MARKS } from "../fields/compare.js";
import { PATH_EXAMPLES, RULE_NAMES } from "../fields/field-rules.js";
import { stepsOf } from "../fields/path.js";
import { DATE_ORDERS } from "../fields/read-date.js";

const MOST_REPEATS = 1000;
/** Kit sets these, or could not read what they ask for. */
const OWN_SETTINGS = ["model", "messages", "stream", "n"];

/** Names the keys that it takes, when it meets another. */
function only<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const keys = Object.keys(shape).join(", ");
  return z.strictObject(shape, `Expected the keys ${keys}`);
}

const price = z.number("Give the price of a million tokens").min(0);
const endpoint = {
  model: z.string().min(1).optional().describe("The model's name, as its server knows it."),
  base_url: z
    .string()
    .refine(isBaseUrl, `Give ${BASE_URL_IS}`)
    .optional()
    .describe("Its own server. Default: --base-url."),
  api_key_env: z
    .string()
    .regex(/^[A-Z_][A-Z\d_]*$/, "Give the name of an environment variable, in capitals, and not the key itself")
    .optional()
    .describe("The environment variable that holds the key. Default: none with a base_url, and else OPENAI_API_KEY."),
  settings: z
    .record(z.string(), z.unknown())
    .refine((given) => !OWN_SETTINGS.some((key) => key in given), `The settings cannot hold ${OWN_SETTINGS.join(", ")}`)
    .optional()
    .describe("More keys for each request, such as temperature."),
  price: only({ input: price, output: price }).optional().describe("For a million tokens."),
};
/** These may stand at the top, for all variants. */
const shared = {
  ...endpoint,
  system: z.string().optional().describe("The system prompt."),
  prompt: z
    .string("Expected a text. Put one that starts with { in quotes, or under |")
    .optional()
    .describe("It takes {{input}} and {{schema}}."),
  prompt_file: z.string().optional().describe("A file with the prompt."),
  structured: z.boolean().optional().describe("Sends the schema as response_format."),
};
const variantShape = only({ ...shared, labels: labelsShape.optional().describe("More to sum up or compare by.") });

/** For editors. `readRules` is what checks them. */
const ruleShape = z.union([
  z.enum(RULE_NAMES),
  z.strictObject({ tolerance: z.number().min(0).optional(), decimal: z.enum(DECIMAL_MARKS).optional() }),
  z.strictObject({ similar: z.number().gt(0).max(1) }),
  z.strictObject({ order: z.enum(DATE_ORDERS) }),
]);

export const experimentShape = only({
  title: z.string().optional().describe("The title of the report."),
  cases: z
    .union(
      [z.string(), only({ documents: z.string(), answers: z.string() })],
      "Give a folder, a CSV, TSV or JSON Lines file, or { documents: FOLDER, answers: FOLDER }",
    )
    .describe("The documents with their right answers: a folder, two folders, or a CSV, TSV or JSON Lines file."),
  schema: z
    .union([z.string(), z.record(z.string(), z.unknown())], "Give a JSON Schema, or its file")
    .describe("A JSON Schema, or its file."),
  rules: z.unknown().optional(),
  secret: z
    .array(z.string().refine(stepsOf, PATH_EXAMPLES.slice(0, -1)))
    .optional()
    .describe("The paths whose values are hidden."),
  repeats: z.int().min(1).max(MOST_REPEATS).optional().describe("How often each variant tries each case."),
  ...shared,
  judge: z
    .union(
      [z.string().min(1), only({ ...endpoint, model: z.string().min(1) })],
      `Give a model's name, or its model and any of ${Object.keys(endpoint).slice(1).join(", ")}`,
    )
    .optional()
    .describe("A model that settles the pending fields."),
  variants: z
    .record(z.string().min(1), variantShape, "Give each variant under its name, as in `short: { prompt: … }`")
    .refine((given) => Object.keys(given).length > 0, "Give at least one variant")
    .describe("The prompts or models to compare, by name."),
});

export type ExperimentFile = z.infer<typeof experimentShape>;

export function experimentJsonSchema(): object {
  const rules = z
    .record(z.string(), ruleShape)
    .nullish()
    .describe("How values are compared, by path, such as items[].price.");
  return z.toJSONSchema(experimentShape.extend({ rules }), { target: "draft-7" });
}

export function faultOf(message: string, path: readonly PropertyKey[]): Diagnostic<LogCode> {
  return { code: "bad-experiment", severity: "error", message, path: path as string[] };
}

export function faultsOf({ issues }: z.ZodError): Diagnostic<LogCode>[] {
  return issues.flatMap((issue) =>
    issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => faultOf(`There is no key ${quote(key)}. ${issue.message}.`, [...issue.path, key]))
      : faultOf(`${issue.message}.`, issue.path),
  );
}
