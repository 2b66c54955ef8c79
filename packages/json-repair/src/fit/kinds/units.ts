// A number with its unit: one that the key names, or any other if the caller allows that.
import { quote } from "@kit/core";
import { after, type Fit, show } from "../fit.js";
import { bare, narrow } from "../loose.js";
import { hasKind, type Shape } from "../shape.js";
import { readNumber } from "./read-number.js";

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

/** `5 PCS`, `2 x`, `x2`, `80 km/h` and `12 m²`. */
const WITH_UNIT =
  /^(?:([xX×]) ?(\d.{0,40})|(.{0,40}?\d) ?((?:[\p{L}°][\p{L}\p{M}.²³]{0,19}(?:\/[\p{L}²³]{1,9})?)|×))$/u;

export function readWithoutUnit(written: string, wantsInteger: boolean): Fit | undefined {
  const [, times, count, amount = count, unit = times] = WITH_UNIT.exec(bare(narrow(written))) ?? [];
  const fit = amount && unit && !scales(unit) ? readNumber(amount, wantsInteger) : undefined;
  return fit ? after("unchecked-unit", `Dropped ${quote(unit ?? "")} from ${show(written)}.`, fit) : undefined;
}

const LANGUAGES = "en de fr es pt it nl sv da pl cs ru uk tr ar hi id vi th zh zh-TW ja ko".split(" ");
const LARGEST_POWER = 12;
/** What `Intl` does not write. */
const OTHER_SCALE =
  /^(?:mm|[bmt]l?n|trn|hal(?:f|ves)|(?:third|quarter|fourth|fifth|sixth|eighth|tenth|hundredth)s?|squared|cubed|mill?|bill?|bio|tsd|thou|grand|doz(?:en)?s?|dz|gross|hundreds?|lakhs?|lacs?|cr(?:ores?)?|cents?|pence|per-?cent|pct|[kmbt](?:usd|eur|gbp)|[a-z]+illions?|[十百千].*)$/;
const SHORTEST_STEM = 5;
let scaleWords: readonly string[] | undefined;

/** Whether a word multiplies the number before it, as `million`, `k`, `Mio.` and `万` do. */
export function scales(unit: string): boolean {
  // In lower case it is a length, where `5 MM` is millions.
  if (unit === "mm") return false;
  const word = unit.toLowerCase().replace(/\.$|\/.*/, "");
  scaleWords ??= [...new Set(LANGUAGES.flatMap(scaleWordsIn))];
  const isStem = (scale: string): boolean => scale.length >= SHORTEST_STEM || /\p{sc=Han}|\p{sc=Hangul}/u.test(scale);
  return (
    OTHER_SCALE.test(word) || scaleWords.some((scale) => word === scale || (isStem(scale) && word.startsWith(scale)))
  );
}

function scaleWordsIn(language: string): string[] {
  return (["short", "long"] as const).flatMap((compactDisplay) => {
    const format = new Intl.NumberFormat(language, { notation: "compact", compactDisplay });
    return Array.from({ length: LARGEST_POWER + 1 }, (_, power) => [10 ** power, 5 * 10 ** power])
      .flatMap((sizes) => sizes.flatMap((size) => format.formatToParts(size)))
      .filter(({ type }) => type === "compact")
      .map(({ value }) => value.toLowerCase().replace(/\.$/, ""));
  });
}
