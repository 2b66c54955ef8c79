// What experiment.yaml may hold.
import { type Diagnostic, quote } from "@kit/core";
import * as z from "zod";
import { labelsShape } from "../case-log.js";
import type { LogCode } from "../codes.js";
import { PATH_EXAMPLES } from "../fields/field-rules.js";
import { stepsOf } from "../fields/path.js";

const MOST_REPEATS = 1000;
/** Kit sets these, or could not read what they ask for. */
const OWN_SETTINGS = ["model", "messages", "stream", "n"];

/** Names the keys that it takes, when it meets another. */
function only<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const keys = Object.keys(shape).join(", ");
  return z.strictObject(shape, `Expected the keys ${keys}`);
}

const price = z.number("Give the price of a million tokens").min(0);
/** These may stand at the top, for all variants. */
const shared = {
  model: z.string().min(1).optional(),
  system: z.string().optional(),
  settings: z
    .record(z.string(), z.unknown())
    .refine((given) => !OWN_SETTINGS.some((key) => key in given), `The settings cannot hold ${OWN_SETTINGS.join(", ")}`)
    .optional(),
  price: only({ input: price, output: price }).optional(),
  prompt: z.string("Expected a text. Put one that starts with { in quotes, or under |").optional(),
  prompt_file: z.string().optional(),
};
const variantShape = only({ ...shared, labels: labelsShape.optional() });

export const experimentShape = only({
  title: z.string().optional(),
  cases: z.string("Give the folder of cases, or their JSON Lines file"),
  schema: z.union([z.string(), z.record(z.string(), z.unknown())], "Give a JSON Schema, or its file"),
  rules: z.unknown().optional(),
  secret: z.array(z.string().refine(stepsOf, PATH_EXAMPLES.slice(0, -1))).optional(),
  repeats: z.int().min(1).max(MOST_REPEATS).optional(),
  ...shared,
  variants: z
    .record(z.string().min(1), variantShape, "Give each variant under its name, as in `short: { prompt: … }`")
    .refine((given) => Object.keys(given).length > 0, "Give at least one variant"),
});

export type ExperimentFile = z.infer<typeof experimentShape>;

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
