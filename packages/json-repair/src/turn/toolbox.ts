// The user's tools: which one a call names, what it takes, and its arguments fitted to that.

import { fail, ok, quote, type Result } from "@kit/core";
import { candidateOf } from "../find/candidate.js";
import { checkFit } from "../fit/check-fit.js";
import type { FitCode } from "../fit/codes.js";
import { type Spellings, withSpellings } from "../fit/fitter.js";
import { type FitSchema, prepare } from "../fit/schema/prepare.js";
import { branchesOf, type ObjectShape, type Shape } from "../fit/shape.js";
import { unknownTool } from "../fit/tool-rules.js";
import type { Limits } from "../options.js";
import type { ReadOptions } from "../repair/source.js";
import { strippedKeys } from "./stripped-keys.js";

export type Tools = Readonly<Record<string, FitSchema>>;

export interface Call {
  readonly name: string;
  readonly arguments: unknown;
  readonly id?: string;
}

const ANY_ARGUMENTS = { type: "object" };
const NAMESPACE = /^(?:functions|default_api)\./;
/** `functions.f:0` is a call's id as well as its name. */
const COUNTER = /:\d+$/;

export class Toolbox {
  readonly names: readonly string[];
  /** For reading JSON, so that the fitter knows how each number was spelled. */
  readonly options: ReadOptions;
  private readonly spellings: Spellings = new Map();

  constructor(
    private readonly tools: Tools | undefined,
    readonly limits: Limits,
  ) {
    this.names = Object.keys(tools ?? {});
    for (const schema of Object.values<FitSchema>(tools ?? {})) prepare(schema);
    this.options = withSpellings({ limits }, this.spellings);
  }

  nameOf(written: string): string {
    return this.has(written) ? written : written.replace(NAMESPACE, "").replace(COUNTER, "");
  }

  shapeOf(written: string): Shape | undefined {
    const name = this.nameOf(written);
    return this.has(name) ? prepare(this.tools?.[name] as FitSchema).shape : undefined;
  }

  /** `place` is the call's among those of the turn, for the paths of diagnostics. */
  fit(call: Call, place: number): Result<Call, FitCode> {
    const { tools, limits, spellings } = this;
    const name = this.nameOf(call.name);
    const schema = tools ? this.has(name) && tools[name] : ANY_ARGUMENTS;
    const fitted = schema
      ? checkFit(candidateOf({ value: call.arguments }), prepare(schema), { limits }, spellings)
      : unknownTool(tools);
    const stripped =
      schema && fitted.ok ? strippedKeys(fitted.value.input, fitted.value.output, prepare(schema).shape) : [];
    const diagnostics = [...fitted.diagnostics, ...stripped].map((each) => ({
      ...each,
      message: `${quote(name)}: ${each.message}`,
      path: schema ? [place, "arguments", ...(each.path ?? [])] : [place, "name"],
    }));
    if (!fitted.ok) return fail(diagnostics);
    const id = call.id ?? (name !== call.name && COUNTER.test(call.name) ? call.name : undefined);
    return ok({ name, arguments: fitted.value.output, ...(id !== undefined && { id }) }, diagnostics);
  }

  private has(name: string): boolean {
    return this.tools !== undefined && Object.hasOwn(this.tools, name);
  }
}

export function objectsOf(shape: Shape | undefined): ObjectShape[] {
  return shape ? branchesOf(shape).filter((branch) => branch.kind === "object") : [];
}

/** The keys that a schema names. */
export function keysOf(shape: Shape | undefined): string[] {
  return objectsOf(shape).flatMap(({ properties }) => [...properties.keys()]);
}
