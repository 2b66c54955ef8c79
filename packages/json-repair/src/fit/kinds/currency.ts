// Whether the text beside an amount is a currency, by its code or by its sign, as `Intl` knows them.
const SURE_SIGN = /^(?:[A-Z]{0,3}(?!¢)\p{Sc}|usd|eur|gbp|円|元|[Dd]ollars?|[Ee]uros?|yen)$/u;
/** `5 M€` is five million. */
const SCALED_SIGN = /^(?:[KMBGT]|M[MND]|BN)\p{Sc}$/u;
/** After a number, these are sooner a unit or a word. */
const ALSO_UNIT = /^(?:KGS|CUP|ALL|TOP|KM|Ft|Lt|Ls|Db|CF|\p{Script=Latin})$/u;
const ALSO_WORD = /^(?:KGS|CUP|ALL|TOP|KM)$/;

let codes: ReadonlySet<string> | undefined;
let signs: ReadonlyMap<string, readonly string[]> | undefined;
const WORDS: Readonly<Record<string, string>> = { dollar: "$", euro: "€", yen: "JPY", 円: "JPY", 元: "¥" };
/** Still in wide use for these, for which `Intl` has another sign. */
const OLDER_SIGNS: Readonly<Record<string, readonly string[]>> = { rs: ["INR"] };

/** `amount` is the digits. One letter before them is a currency only where they have cents: `R 49.90`, but not `Q3`. */
export function isCurrency(written: string, side: "before" | "after", amount: string): boolean {
  if (SURE_SIGN.test(written)) return side === "before" || !SCALED_SIGN.test(written);
  const text = written.replace(/\.$/, "");
  if ((side === "after" ? ALSO_UNIT : ALSO_WORD).test(text)) return false;
  if (/^[A-Za-z]$/.test(text) && !/[.,]\d\d$/.test(amount)) return false;
  codes ??= new Set(Intl.supportedValuesOf("currency"));
  if (codes.has(text)) return true;
  signs ??= signsOf(codes);
  // A receipt may print `RS` or `rm`.
  return (
    signs.has(text) ||
    (side === "before" && [...signs.keys()].some((sign) => sign.toLowerCase() === text.toLowerCase()))
  );
}

/** The codes that a currency's sign, word or code may stand for. Undefined where that is not known. */
export function currenciesOf(written: string): readonly string[] | undefined {
  const text = written.replace(/\.$/, "");
  const sign = WORDS[text.toLowerCase().replace(/s$/, "")] ?? text;
  codes ??= new Set(Intl.supportedValuesOf("currency"));
  if (codes.has(sign.toUpperCase())) return [sign.toUpperCase()];
  signs ??= signsOf(codes);
  const known = signs;
  const [, letters = "", symbol = sign] = /^([A-Z]+)(\p{Sc})$/u.exec(sign) ?? [];
  const same = [...known].flatMap(([each, all]) => (each.toLowerCase() === sign.toLowerCase() ? all : []));
  // As in `US$` and `S$`, the letters start the code.
  const lettered = known.get(symbol)?.filter((code) => letters && code.startsWith(letters)) ?? [];
  const older = OLDER_SIGNS[sign.toLowerCase()] ?? [];
  return [[...same, ...older], lettered].find(({ length }) => length > 0);
}

/** In English, and in the language of the country whose two letters start the code. Each with its codes. */
function signsOf(currencies: Iterable<string>): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const currency of currencies)
    for (const locale of ["en", localeOf(currency.slice(0, 2))]) {
      const parts = new Intl.NumberFormat(locale, {
        style: "currency",
        currency,
        currencyDisplay: "narrowSymbol",
      }).formatToParts(1);
      const sign = parts.find(({ type, value }) => type === "currency" && value !== currency)?.value.replace(/\.$/, "");
      if (sign) found.set(sign, [...new Set([...(found.get(sign) ?? []), currency])]);
    }
  return found;
}

function localeOf(region: string): string {
  return `${new Intl.Locale(`und-${region}`).maximize().language}-${region}`;
}
