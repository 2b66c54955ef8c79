import { quote } from "@kit/core";
import { after, type Fit, kept, mismatch, readAs, show } from "../fit.js";
import { bare, narrow } from "../loose.js";
import { hasKind, type Shape } from "../shape.js";

const CURRENCY = String.raw`(?:[A-Z]{1,2}\$|(?!¢)\p{Sc}|[A-Z]{3}|usd|eur|gbp|kr\.?|zł|円|元|[Dd]ollars?|[Ee]uros?|yen)`;
const AMOUNT = new RegExp(
  String.raw`^([-+]?)(${CURRENCY} ?)?([-+]?)([\d.,'’ ]*\d(?:[eE][-+]?\d+)?)( ?${CURRENCY})?$`,
  "u",
);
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

const ALSO_UNIT_OR_WORD = /KGS|CUP|ALL|TOP/;
let currencyCodes: readonly string[] | undefined;

/** A number as people write it, with its remarks. Undefined for a range, a unit, a percentage or anything else. */
export function readNumber(written: string, wantsInteger = false): Fit | undefined {
  if (written.length > LONGEST_NUMBER) return undefined;
  const text = bare(narrow(written)).replace(/\s/g, " ").replace(/^[−–]/, "-");
  const [, outerSign = "", before = "", innerSign = "", digits = "", behind = ""] = AMOUNT.exec(text) ?? [];
  const currencies = [before.trim(), behind.trim()].filter(Boolean);
  currencyCodes ??= Intl.supportedValuesOf("currency").filter((code) => !ALSO_UNIT_OR_WORD.test(code));
  if (
    !digits ||
    (outerSign && innerSign) ||
    currencies.some((sign) => /^[A-Z]{3}$/.test(sign) && !currencyCodes?.includes(sign))
  )
    return undefined;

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
    `${outerSign}${innerSign}` === "-" ? -size : size,
  );
  return currencies.length > 0 ? after("dropped-currency", `Dropped ${quote(currencies.join(" "))}.`, fit) : fit;
}

export function fitNumber(value: unknown, shape: Shape): Fit {
  const wantsInteger = shape.kind === "integer";
  if (wantsInteger ? Number.isInteger(value) : Number.isFinite(value)) return kept(value);
  return (typeof value === "string" && readNumber(value, wantsInteger)) || mismatch(value, shape);
}

/** As in `speed_km_h`, whose last word is only half of its unit. */
const COMPOUND_UNIT = /_(?:[kcm]?m|[kmµ]?g|m?l|mi|ft|[kmg]?b)_[a-z]{1,3}$/;

/** `"45 cm"` for `width_cm` or `widthCm`, whose name has that unit. */
export function readWithUnit(value: unknown, name: string, shape: Shape): Fit | undefined {
  const unit = COMPOUND_UNIT.test(name)
    ? undefined
    : /(?<!_per_|Per)(?:(?<=_)[a-z]+|(?<=[a-z])[A-Z][a-z]*)$/.exec(name)?.[0];
  if (
    !unit ||
    typeof value !== "string" ||
    !hasKind(shape, "number", "integer") ||
    !value.toLowerCase().endsWith(unit.toLowerCase())
  )
    return undefined;
  const fit = readNumber(value.slice(0, -unit.length), !hasKind(shape, "number"));
  return fit && after("dropped-unit", `Dropped the unit of ${show(value)}, which the key names.`, fit);
}

/** What a number field makes of a text, for those who need no schema, and none of its weight. */
export function numberIn(text: string): number | undefined {
  return readNumber(text)?.value as number | undefined;
}
