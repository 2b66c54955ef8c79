import { type Diagnostic, fail, ok, type Result } from "@kit/core";
import { parse } from "yaml";
import * as z from "zod";
import type { LogCode } from "./codes.js";

export interface Suite {
  /** By the name in a log: its name in file names, and the fields that each level expects besides `fields`. */
  readonly patterns: Readonly<
    Record<string, { readonly testcase?: string; readonly levels: Readonly<Record<string, readonly string[]>> }>
  >;
  /** Expected by every pattern at every level. */
  readonly fields?: readonly string[];
  /** These may be `pending`, for a judge. */
  readonly free_text?: readonly string[];
  /** Their values are hidden unless asked for. */
  readonly secret?: readonly string[];
  /** Without a list, any word is allowed. */
  readonly algos?: readonly string[];
  readonly methods?: readonly string[];
  readonly languages?: readonly string[];
  readonly withdrawn_methods?: readonly string[];
  /** What `two_steps_category.main_category` may be. Without a list, anything. */
  readonly categories?: readonly string[];
}

export interface SuiteOption {
  /** Default `AITESTAPP_SUITE`. */
  readonly suite?: Suite;
}

/** The suite of AITestApp's log format 2.0. */
export const AITESTAPP_SUITE: Suite = {
  patterns: {
    Chat: { levels: { 1: [], 2: ["url", "host", "port"], 3: ["url", "host", "port", "authKey"] } },
    Contract: { levels: { 1: [], 2: ["url"], 3: ["url", "host", "port"] } },
    CreditCard: { levels: { 1: [], 2: [], 3: ["authKey"] } },
    VoiceRecognition: { testcase: "voice", levels: { 1: [], 2: ["host", "port"], 3: ["host", "port", "authKey"] } },
    PasswordManager: { testcase: "password", levels: { 1: [], 2: ["url"], 3: ["url", "host", "port"] } },
  },
  fields: ["title", "userID", "password", "note"],
  free_text: ["title", "note"],
  secret: ["password", "authKey", "number"],
  algos: ["abs", "strict", "persona", "abs-ex", "strict-ex", "persona-ex"],
  methods: ["generable", "json"],
  languages: ["ja", "en"],
  withdrawn_methods: ["yaml"],
  categories: ["work", "financial", "digital", "personal", "infrastructure"],
};

/** A part of a file name. */
export const WORD = /^[a-z0-9][a-z0-9.-]*$/;
const MAX_SUITE_LENGTH = 2 ** 17;

export function suiteOf({ suite = AITESTAPP_SUITE }: SuiteOption): Suite {
  if (suite?.patterns) return suite;
  throw new TypeError(
    suite && "ok" in Object(suite)
      ? "The option suite is the Result of defineSuite, and not a suite. Check its `ok`, and pass its `value`."
      : "The option suite has no patterns. Make one with defineSuite, and pass the `value` of that.",
  );
}

/** The one of `names` that differs at most in letter case. Without a list, any name is proper in lower case. */
export function properName(given: unknown, names: readonly string[] | undefined): string | undefined {
  if (typeof given !== "string") return undefined;
  if (names?.includes(given)) return given;
  return names ? names.find((name) => name.toLowerCase() === given.toLowerCase()) : given.toLowerCase();
}

export function testcaseOf(suite: Suite, pattern: string): string {
  return suite.patterns[pattern]?.testcase ?? pattern.toLowerCase();
}

/** Undefined for a pattern or level that the suite lacks. */
export function fieldsOf(suite: Suite, pattern: string, level: number): string[] | undefined {
  const own = suite.patterns[pattern]?.levels?.[level];
  return own && [...(suite.fields ?? []), ...own.filter((name) => !suite.fields?.includes(name))];
}

/** Checks a suite, given as an object or as YAML or JSON text. */
export function defineSuite(definition: unknown): Result<Suite, LogCode> {
  const problem = (message: string, path?: (string | number)[]): Diagnostic<LogCode> => ({
    code: "bad-suite",
    severity: "error",
    message,
    path,
  });
  let value = definition;
  try {
    if (typeof definition === "string" && definition.length > MAX_SUITE_LENGTH)
      return fail({
        code: "too-large",
        severity: "error",
        message: `A suite is limited to ${MAX_SUITE_LENGTH} characters.`,
      });
    if (typeof definition === "string") value = parse(definition, { logLevel: "error" });
  } catch (error) {
    return fail(problem(`Cannot read the suite's YAML: ${(error as Error).message.split("\n")[0]}`));
  }
  const names = z.array(z.string().min(1));
  const word = z.string().regex(WORD, "Expected lower-case letters, digits, dots and hyphens");
  const words = z.array(word).min(1).optional();
  const pattern = z.strictObject({
    testcase: word.optional(),
    levels: z.record(z.string().regex(/^[1-9]\d{0,5}$/), names),
  });
  const shape = z.strictObject({
    version: z.literal(1, "This Kit reads suites of format version 1").optional(),
    patterns: z.record(z.string(), pattern),
    fields: names.optional(),
    free_text: names.optional(),
    secret: names.optional(),
    algos: words,
    methods: words,
    languages: words,
    withdrawn_methods: words,
    categories: names.min(1).optional(),
  });
  const { data: suite, error } = shape.safeParse(value);
  if (!suite)
    return fail(error.issues.slice(0, 100).map(({ message, path }) => problem(`${message}.`, path as string[])));
  const patterns = Object.keys(suite.patterns);
  const testcases = patterns.map((name) => testcaseOf(suite, name));
  const unfit = patterns.find(
    (_, i) => !WORD.test(testcases[i] as string) || testcases.indexOf(testcases[i] as string) < i,
  );
  if (unfit !== undefined)
    return fail(
      problem("Give this pattern a testcase of its own, for file names: lower-case letters, digits and hyphens.", [
        "patterns",
        unfit,
      ]),
    );
  return patterns.length > 0 ? ok(suite) : fail(problem("Give at least one pattern.", ["patterns"]));
}

export function withdrawn(suite: Suite, method: unknown): string {
  return typeof method === "string" && suite.withdrawn_methods?.includes(method.toLowerCase())
    ? `The method ${method} was withdrawn. `
    : "";
}
