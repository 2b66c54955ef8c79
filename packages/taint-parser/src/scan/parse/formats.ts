// The conversions in the format of a `printf` or a `scanf`.
import { type Expression, withoutCasts } from "./syntax.js";

const CONVERSION = /%(?:%|([-+ #0']*)(\*|\d*)(?:\.(\*|\d*))?(m?)[hlLjzt]*(\[\^?\]?[^\]]*\]|[a-zA-Z]))/g;

const BASES: Readonly<Record<string, number>> = { d: 10, i: 10, u: 10, o: 8, x: 16, X: 16 };

export interface Conversion {
  /** Counts from the first argument after the format. */
  readonly argument: number;
  readonly is: "string" | "character" | "number" | "unknown";
  /** The most characters of a string that it takes, or the argument that says so. */
  readonly most?: number | { readonly argument: number };
  /** The width that it is padded to. */
  readonly least?: number;
  /** Of an integer. */
  readonly base?: number;
  readonly isUnsigned?: boolean;
}

export interface Format {
  readonly conversions: readonly Conversion[];
  /** The characters outside the conversions. */
  readonly plainLength: number;
}

/** When the format is no literal, each of the `count` arguments may be anything. */
export function readFormat(format: Expression | undefined, use: "print" | "scan", count: number): Format {
  const literal = format && withoutCasts(format);
  if (literal?.kind !== "string")
    return {
      conversions: Array.from({ length: count }, (_, argument) => ({ argument, is: "unknown" })),
      plainLength: 0,
    };
  const conversions: Conversion[] = [];
  let argument = 0;
  for (const [, , width, precision, allocates, letter] of literal.text.matchAll(CONVERSION)) {
    if (letter === undefined || (use === "scan" && width === "*")) continue;
    if (width === "*") argument++;
    const written = use === "scan" ? width : precision;
    const most = written === "*" ? { argument: argument++ } : written ? Number(written) : undefined;
    const is = letter === "c" ? "character" : /^[s[]/.test(letter) && !allocates ? "string" : "number";
    conversions.push({
      argument: argument++,
      is,
      most,
      least: Number(width) || 0,
      base: BASES[letter],
      isUnsigned: /^[uoxX]$/.test(letter),
    });
  }
  return { conversions, plainLength: literal.text.replace(CONVERSION, "").length };
}
