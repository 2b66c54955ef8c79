// Whether the text beside an amount is a currency, by its code or by its sign, as `Intl` knows them.
const SURE_SIGN = /^(?:[A-Z]{0,3}(?!¢)\p{Sc}|usd|eur|gbp|円|元|[Dd]ollars?|[Ee]uros?|yen)$/u;
/** `5 M€` is five million. */
const SCALED_SIGN = /^(?:[KMBGT]|M[MND]|BN)\p{Sc}$/u;
/** After a number, these are sooner a unit or a word. */
const ALSO_UNIT = /^(?:KGS|CUP|ALL|TOP|KM|Ft|Lt|Ls|Db|CF|\p{Script=Latin})$/u;
const ALSO_WORD = /^(?:KGS|CUP|ALL|TOP|KM)$/;

let codes: ReadonlySet<string> | undefined;
let signs: ReadonlySet<string> | undefined;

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
  return signs.has(text) || (side === "before" && [...signs].some((sign) => sign.toLowerCase() === text.toLowerCase()));
}

/** In English, and in the language of the country whose two letters start the code. */
function signsOf(currencies: Iterable<string>): Set<string> {
  const found = [...currencies].flatMap((currency) =>
    ["en", localeOf(currency.slice(0, 2))].flatMap((locale) =>
      new Intl.NumberFormat(locale, { style: "currency", currency, currencyDisplay: "narrowSymbol" })
        .formatToParts(1)
        .filter(({ type, value }) => type === "currency" && value !== currency),
    ),
  );
  return new Set(found.map(({ value }) => value.replace(/\.$/, "")));
}

function localeOf(region: string): string {
  return `${new Intl.Locale(`und-${region}`).maximize().language}-${region}`;
}
