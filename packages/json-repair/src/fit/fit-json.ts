import { capDiagnostics, fail, isDeeperThan, ok, type Result } from "@kit/core";
import type { ExtractOptions } from "../extract-json.js";
import { type Candidate, candidateOf } from "../find/candidate.js";
import { searchOf } from "../find/find-candidates.js";
import { otherData } from "../left-out.js";
import { limitsOf, type RepairOptions, refuse, tooDeepMessage } from "../options.js";
import { type Extraction, runPipeline } from "../pipeline.js";
import { refusedByStrict } from "../strict.js";
import { checkFit, type Fitted } from "./check-fit.js";
import type { FitCode } from "./codes.js";
import { doubtsAbout } from "./doubts.js";
import { joinValues } from "./join-values.js";
import { proseReader } from "./prose.js";
import { type FitSchema, type OutputOf, type PartialOf, prepare } from "./schema/prepare.js";

export interface FitOptions extends RepairOptions<FitCode>, Pick<ExtractOptions, "marker" | "prefer" | "pick"> {
  /** `drop` reads `"5 PCS"` and `"2 x"` as numbers, with a warning. A word that scales, such as `million`, still refuses. */
  readonly units?: "drop";
}

interface PartialOption<Is extends boolean | "keep"> {
  /** Gives the parts that fit, and a warning `does-not-fit` with the path of each that does not. `keep` leaves those in, as they came. */
  readonly partial?: Is;
}
type ValueOptions = Omit<FitOptions, "marker" | "prefer" | "pick" | "finished">;

/**
 * Finds and repairs the JSON in a reply, and makes it a value of the schema. It changes only what has one sensible
 * reading, and names each change with its `path`. A value that fits is never changed.
 *
 * @example
 * fitJson('{"Total": "1,234.50"}', z.object({ total: z.number() })); // { ok: true, value: { total: 1234.5 }, … }
 */
export function fitJson<S extends FitSchema>(
  reply: unknown,
  schema: S,
  options?: FitOptions & PartialOption<false>,
): Extraction<OutputOf<S>, FitCode>;
export function fitJson<S extends FitSchema>(
  reply: unknown,
  schema: S,
  options: FitOptions & PartialOption<boolean>,
): Extraction<PartialOf<S>, FitCode>;
export function fitJson(
  reply: unknown,
  schema: FitSchema,
  options: FitOptions & PartialOption<"keep">,
): Extraction<unknown, FitCode>;
export function fitJson(reply: unknown, schema: FitSchema, options: FitOptions = {}): Extraction<unknown, FitCode> {
  return fitReply(reply, schema, options, ({ output }) => output);
}

export function fitReply<T>(
  reply: unknown,
  schema: FitSchema,
  options: FitOptions & PartialOption<boolean>,
  output: (fitted: Fitted, chosen: Candidate) => T,
): Extraction<T, FitCode> {
  const prepared = prepare(schema);
  const { strict, prefer } = options;
  const plainSearch = searchOf(options);
  const { limits } = plainSearch;
  const search = {
    ...plainSearch,
    commasInWords: true,
    readProse: proseReader(prepared.shape, { limits, commasInWords: true }),
  };
  return runPipeline<Fitted, T, FitCode>(reply, {
    search,
    strict,
    prefer,
    join: (found) => joinValues(found, prepared.shape),
    check: (candidate) => {
      const isTooDeep = candidate.place === "object" && isDeeperThan(candidate.value, limits.maxDepth);
      return isTooDeep
        ? refuse("too-deep", tooDeepMessage(limits))
        : checkFit(candidate, prepared, { ...options, limits });
    },
    leftOut: (chosen, found) => [...otherData(chosen, found), ...doubtsAbout(chosen, found)],
    output: (chosen, checked) => output(checked?.value as Fitted, chosen),
  });
}

/** As `fitJson`, for a value that has been parsed already. It is not changed, and a string is a string. */
export function fitValue<S extends FitSchema>(
  value: unknown,
  schema: S,
  options?: ValueOptions & PartialOption<false>,
): Result<OutputOf<S>, FitCode>;
export function fitValue<S extends FitSchema>(
  value: unknown,
  schema: S,
  options: ValueOptions & PartialOption<boolean>,
): Result<PartialOf<S>, FitCode>;
export function fitValue(
  value: unknown,
  schema: FitSchema,
  options: ValueOptions & PartialOption<"keep">,
): Result<unknown, FitCode>;
export function fitValue(value: unknown, schema: FitSchema, options: ValueOptions = {}): Result<unknown, FitCode> {
  const prepared = prepare(schema);
  const limits = limitsOf(options);
  if (isDeeperThan(value, limits.maxDepth)) return refuse("too-deep", tooDeepMessage(limits));
  const result = checkFit(candidateOf({ value }), prepared, { ...options, limits });
  if (!result.ok) return fail(capDiagnostics(result.diagnostics, limits.maxDiagnostics));
  const refused = refusedByStrict(result.diagnostics, options.strict);
  return refused ? fail(refused) : ok(result.value.output, result.diagnostics);
}
