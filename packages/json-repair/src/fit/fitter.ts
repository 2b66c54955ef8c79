// Fits one value: hands each part to the file for its kind of shape, and remembers what came of it.

import { quote } from "@kit/core";
import { REPAIRS } from "../codes.js";
import { readOnlyValue } from "../find/only-value.js";
import type { JsonObject } from "../json-object.js";
import type { Limits } from "../options.js";
import type { ReadOptions } from "../repair/source.js";
import { after, type Fit, type Fitter, faulty, kept, type Step } from "./fit.js";
import { fitBoolean } from "./kinds/boolean.js";
import { fitEnum } from "./kinds/enum.js";
import { fitList } from "./kinds/list.js";
import { fitNull } from "./kinds/null.js";
import { fitNumber } from "./kinds/number.js";
import { fitObject } from "./kinds/object.js";
import { fitString } from "./kinds/string.js";
import { fitUnion } from "./kinds/union.js";
import { isWrapperKey, reshape } from "./reshape.js";
import type { Shape } from "./shape.js";

/** The options that bear on one value. */
export interface FitSettings {
  readonly limits: Limits;
  readonly units?: "drop";
  readonly partial?: boolean | "keep";
}

/** By container and key, the numbers that were not written in their shortest form. */
export type Spellings = Map<object, Map<Step, string>>;

const STARTS_AS_JSON = /^\s*(?:\{\s*(?:["'}]|\w+\s*:)|\[\s*(?:["'[\]{]|-?[\d.]+\s*[,\]]|true|false|null))/;

/** Reads as `options` say, and notes the spelling of numbers. */
export function withSpellings(options: ReadOptions, spellings: Spellings): ReadOptions {
  return {
    ...options,
    onNumber(container, key, spelling): void {
      if (spelling === String(Number(spelling)) && spelling.length < 16) spellings.get(container)?.delete(key);
      else spellings.set(container, (spellings.get(container) ?? new Map()).set(key, spelling));
    },
  };
}

export function createFitter({ limits, units }: FitSettings, spellings: Spellings, isCut: boolean): Fitter {
  const strings = new Map<string, Fit | undefined>();

  /** How many unions and other readings are being tried. Outside them, what fits is met only once. */
  let attempts = 0;

  function attempt<T>(task: () => T): T {
    attempts++;
    const outcome = task();
    attempts--;
    return outcome;
  }

  /** However many unions and wrappers lead to a container, it is not fitted to one shape again and again. */
  function remembered(fit: Fitter["fit"]): Fitter["fit"] {
    const known = new Map<Shape, Map<object, Fit>>();
    return (value, shape, spelling) => {
      if (typeof value !== "object" || value === null) return fit(value, shape, spelling);
      const outcome = known.get(shape)?.get(value) ?? fit(value, shape);
      if (attempts > 0 || outcome.faults > 0) known.set(shape, (known.get(shape) ?? new Map()).set(value, outcome));
      return outcome;
    };
  }

  function inPlace(value: unknown, shape: Shape, spelling?: string): Fit {
    switch (shape.kind) {
      case "any":
        return kept(value);
      case "null":
        return fitNull(value, shape);
      case "boolean":
        return fitBoolean(value, shape);
      case "string":
        return fitString(value, shape, spelling);
      case "number":
      case "integer":
        return fitNumber(value, shape, units === "drop");
      case "enum":
        return fitEnum(value, shape, spelling);
      case "list":
        return fitList(value, shape, fitter);
      case "object":
        return fitObject(value, shape, fitter);
      case "union":
        return attempt(() => fitUnion(value, shape, (branch) => fitter.fitInPlace(value, branch, spelling)));
    }
  }

  function anyhow(value: unknown, shape: Shape, spelling?: string): Fit {
    const direct = fitter.fitInPlace(value, shape, spelling);
    if (
      direct.faults === 0 &&
      !(direct.changes > 0 && shape.kind === "object" && Object.keys(value as object).some(isWrapperKey))
    )
      return direct;
    if (shape.kind === "union")
      return attempt(() => fitUnion(value, shape, (branch) => fitter.fit(value, branch, spelling)));
    const other = attempt(() => reshape(value, shape, fitter, spelling));
    // `{"name": "add", "arguments": {"name": …}}` may also fit as it is, with its other keys read as absent.
    return other && (other.faults === 0 || (direct.faults > 0 && !(shape.kind === "list" && Array.isArray(value))))
      ? other
      : direct;
  }

  const fitter: Fitter = {
    isCut,
    fit: remembered(anyhow),
    fitInPlace: remembered(inPlace),
    fitPart: (container, step, shape) =>
      fitter.fit((container as JsonObject)[step], shape, spellings.get(container)?.get(step)),
    readString(text): Fit | undefined {
      if (!strings.has(text)) strings.set(text, readJsonString(text, withSpellings({ limits }, spellings)));
      return strings.get(text);
    },
  };
  return fitter;
}

function readJsonString(text: string, options: ReadOptions): Fit | undefined {
  const read = /^\s*(?:[[{]|\([^)]*,)/.test(text) ? readOnlyValue(text, options) : undefined;
  if (!read || read.isUnclosed || read.counts.has("ellipsis"))
    return read || STARTS_AS_JSON.test(text)
      ? faulty(
          text,
          "unreadable",
          `The JSON in ${quote(text)} is cut off or broken. Give it whole, and not in a string.`,
        )
      : undefined;
  const repairs = [...read.counts.keys()].reduce((fit, code) => after(code, REPAIRS[code][1], fit), kept(read.value));
  return after("json-in-string", "Read the JSON in a string.", repairs);
}
