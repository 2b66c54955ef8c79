import { quote } from "@kit/core";
import { after, type Fit, readAs } from "../fit.js";
import { bare, narrow } from "../loose.js";
import { currenciesOf, isCurrency } from "./currency.js";

const CURRENCY = String.raw`[\p{L}\p{Sc}][\p{L}\p{M}\p{Sc}./]{0,7}`;
const AMOUNT = new RegExp(
  String.raw`^([-+]?)(${CURRENCY} ?)?([-+]?)([\d.,'’ ]*\d(?:[eE][-+]?\d+)?)( ?${CURRENCY})?$`,
  "u",
);
/** `$.99` is less than one and `Rs.50` is fifty, while `RM.50` and `RS.50` may be either. */
const POINT_AFTER_SYMBOL = /(?<=\p{Sc})\.(?=\d+$)/u;
const POINT_AFTER_CAPITALS = /[\p{Lu}/]\.\d{1,2}$/u;
const LONGEST_NUMBER = 100;

/** The first that matches counts. Group 1 is the whole part, and group 2 the fraction. */
const SPELLINGS: readonly { readonly example: string; readonly pattern: RegExp; readonly isGuess?: true }[] = [
  { example: "1234.5", pattern: /^(\d*)(?:\.(\d+(?:e[-+]?\d+)?))?$/i },
  { example: "12,000", pattern: /^([1-9]\d{0,2},\d{3})$/, isGuess: true },
  { example: "1,234.50", pattern: /^([1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d\d)+,\d{3}))(?:\.(\d+))?$/ },
  { example: "1.234,50", pattern: /^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$/ },
  { example: "1 234,56", pattern: /^([1-9]\d{0,2}(?:[ '’]\d{3})+)(?:[.,](\d+))?$/ },
  { example: "12,5", pattern: /^(\d+),(\d+)$/, isGuess: true },
];
/** Twelve, or in much of Europe twelve thousand. */
const MAY_BE_THOUSANDS = /^[1-9]\d{0,2}\.\d{3}$/;

const EURO_THOUSANDS = { example: "1.200 €", pattern: /^(.*)$/, isGuess: true };

function partsOf(written: string): { sign: string; digits: string; currencies: string[] } | undefined {
  if (written.length > LONGEST_NUMBER) return undefined;
  const text = bare(narrow(written)).replace(/\s/g, " ").replace(/^[−–]/, "-").replace(POINT_AFTER_SYMBOL, "0.");
  if (POINT_AFTER_CAPITALS.test(text)) return undefined;
  const [, outerSign = "", before = "", innerSign = "", digits = "", behind = ""] = AMOUNT.exec(text) ?? [];
  const [first, last] = [before.trim(), behind.trim()];
  if (!digits || (outerSign && innerSign)) return undefined;
  if ((first && !isCurrency(first, "before", digits)) || (last && !isCurrency(last, "after", digits))) return undefined;
  return { sign: outerSign + innerSign, digits, currencies: [first, last].filter(Boolean) };
}

/** A number as people write it, with its remarks. Undefined for a range, a unit, a percentage or anything else. */
export function readNumber(written: string, wantsInteger = false): Fit | undefined {
  const parts = partsOf(written);
  if (!parts) return undefined;
  const { sign, digits, currencies } = parts;

  const isEuroThousands = MAY_BE_THOUSANDS.test(digits) && currencies.some((sign) => /€|eur/i.test(sign));
  const spelling = isEuroThousands ? EURO_THOUSANDS : SPELLINGS.find(({ pattern }) => pattern.test(digits));
  const [, whole = "", fraction = "0"] = spelling?.pattern.exec(digits) ?? [];
  const size = spelling
    ? Number(`${whole.replace(/\D/g, "")}.${fraction}`)
    : /^\d+e[-+]?\d+$/i.test(digits)
      ? Number(digits)
      : Number.NaN;
  const mayBeThousands =
    !isEuroThousands &&
    MAY_BE_THOUSANDS.test(digits) &&
    (wantsInteger || currencies.length > 0 || digits.endsWith("000"));
  const isExact = /e/i.test(digits) ? Number.isFinite(size) : size <= Number.MAX_SAFE_INTEGER;
  if (!isExact || (wantsInteger && (mayBeThousands || !Number.isInteger(size)))) return undefined;

  const fit = readAs(
    spelling?.isGuess || mayBeThousands ? "guessed-separator" : "to-number",
    written,
    sign === "-" ? -size : size,
  );
  return currencies.length > 0 ? after("dropped-currency", `Dropped ${quote(currencies.join(" "))}.`, fit) : fit;
}

/** What a number field makes of a text, for those who need no schema, and none of its weight. */
export function numberIn(text: string): number | undefined {
  return readNumber(text)?.value as number | undefined;
}

export interface Amount {
  /** As `numberIn` reads it. */
  readonly value: number;
  /** For a text such as `60.000`: its value where a point, and where a comma, marks the decimals. */
  readonly byDecimalMark?: { readonly ".": number; readonly ",": number };
  /** The ISO codes that its currency may stand for. Absent when it names none. */
  readonly currencies?: readonly string[];
}

const TWO_READINGS = /^([1-9]\d{0,2})([.,])(\d{3})$/;

/** All that a text says of a number, for those who must compare two. */
export function amountIn(text: string): Amount | undefined {
  const [value, parts] = [numberIn(text), partsOf(text)];
  if (value === undefined || !parts) return undefined;
  const [, whole, mark, rest] = TWO_READINGS.exec(parts.digits) ?? [];
  const read = (decimalMark: string): number =>
    Number(`${parts.sign}${whole}${mark === decimalMark ? "." : ""}${rest}`);
  // Of `$5 CAD`, the code says more than the sign.
  const [currencies] = parts.currencies
    .map(currenciesOf)
    .filter((codes) => codes !== undefined)
    .sort((a, b) => a.length - b.length);
  return {
    value,
    ...(mark && { byDecimalMark: { ".": read("."), ",": read(",") } }),
    ...(currencies && { currencies }),
  };
}
