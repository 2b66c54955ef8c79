import * as z from "zod";
import { breachesOf } from "./rules.js";
import { type Suite, type SuiteOption, suiteOf, WORD, withdrawn } from "./suite.js";

export type Status = "correct" | "wrong" | "missing" | "pending";
type Other = Readonly<Record<string, unknown>>;

/** One attempt. Keys that are not listed here are kept. */
export interface Log extends Other {
  readonly pattern: string;
  readonly level: number;
  readonly iteration: number;
  readonly method: string;
  readonly language: string;
  /** The algo and the method, such as `abs_gen` or `persona-ex_json`. */
  readonly experiment_pattern: string;
  readonly expected_fields: readonly (Other & {
    readonly name: string;
    readonly value: string | null;
    readonly status: Status;
  })[];
  readonly unexpected_fields: readonly (Other & {
    readonly name: string;
    readonly value: string;
    readonly status: "unexpected";
  })[];
  readonly request_content?: string | null;
  readonly two_steps_category?:
    | (Other &
        Readonly<Record<"main_category" | "main_category_display" | "sub_category" | "sub_category_display", string>>)
    | null;
  readonly error?: string | null;
  readonly error_type?: string | null;
  readonly ai_response?: string | null;
}

const shapes = new WeakMap<Suite, z.ZodType>();

/** Each key by itself. Unless `loose`, unknown keys are allowed but not copied, which is faster. */
function shapeFor(suite: Suite, loose: boolean): z.ZodType {
  const object = loose ? z.looseObject : z.object;
  const [text, name] = [z.string(), z.string().min(1)];
  const among = (words: readonly string[] | undefined): z.ZodType =>
    words
      ? z.enum(words, { error: ({ input }) => `${withdrawn(suite, input)}Expected one of ${words.join(", ")}` })
      : text.regex(WORD);
  const categories = suite.categories ? z.enum(suite.categories) : name;
  return object({
    pattern: among(Object.keys(suite.patterns)),
    level: z.int().min(1),
    iteration: z.int().min(1),
    method: among(suite.methods),
    language: among(suite.languages),
    experiment_pattern: name,
    expected_fields: z.array(
      object({ name, value: text.nullable(), status: z.enum(["correct", "wrong", "missing", "pending"]) }),
    ),
    unexpected_fields: z.array(object({ name, value: name, status: z.literal("unexpected") })),
    request_content: text.nullish(),
    two_steps_category: object({
      main_category: categories,
      main_category_display: text,
      sub_category: name,
      sub_category_display: text,
    }).nullish(),
    error: name.nullish(),
    error_type: name.nullish(),
    ai_response: text.nullish(),
  });
}

export function shapeOf(suite: Suite): z.ZodType {
  if (!shapes.has(suite)) shapes.set(suite, shapeFor(suite, false));
  return shapes.get(suite) as z.ZodType;
}

/** The zod schema of a log of format 2.0, with the rules between its keys. */
export function logSchema(options: SuiteOption = {}): z.ZodType<Log> {
  const suite = suiteOf(options);
  return shapeFor(suite, true).superRefine((log, context) => {
    for (const { message, path = [] } of breachesOf(log as Other, suite))
      context.addIssue({ code: "custom", message, path: [...path] });
  }) as z.ZodType<Log>;
}

/** The same as JSON Schema 2020-12, but for the rule that a field appears once, which that cannot express. */
export function logJsonSchema(options: SuiteOption = {}): object {
  const suite = suiteOf(options);
  const has = (properties: object, required: string[] = []): object => ({ type: "object", properties, required });
  const eachField = (items: object): object => ({ expected_fields: { type: "array", items } });
  const when = (condition: object, then: object, otherwise: object | true = true): object => ({
    if: condition,
    then,
    else: otherwise,
  });
  const status = (name: Status): object => ({ status: { const: name } });
  const [nothing, string] = [{ type: "null" }, { type: "string" }];
  const failed = has(
    {
      error_type: string,
      unexpected_fields: { type: "array", maxItems: 0 },
      ...eachField(has({ ...status("missing"), value: nothing })),
    },
    ["error_type"],
  );
  return {
    ...z.toJSONSchema(shapeFor(suite, true)),
    allOf: [
      ...Object.entries(suite.patterns).map(([pattern, { levels }]) =>
        when(has({ pattern: { const: pattern } }), has({ level: { enum: Object.keys(levels).map(Number) } })),
      ),
      has(
        eachField(
          when(
            has(status("missing")),
            has({ value: { enum: [null, ""] } }),
            has({ value: { ...string, minLength: 1 } }),
          ),
        ),
      ),
      has(
        eachField(
          when(has(status("pending")), has({ name: suite.free_text?.length ? { enum: suite.free_text } : false })),
        ),
      ),
      when(has({ error: string }, ["error"]), failed, has({ error_type: nothing, ai_response: nothing })),
    ],
  };
}
