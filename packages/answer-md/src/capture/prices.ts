// A price whose cents are raised, as in $19⁹⁹. Read as a power, it would be another number.
import { bareText, type Element } from "./tree.js";

const CENTS = /^\d\d$/;
/** At the end of a text. 10 is sooner the base of a power. */
const WHOLE_AMOUNT = /(?<sign>\p{Sc}[ \u00a0]?)?(?<![\d.,])(?!10$)\d+(?:(?<thousands>[.,])\d{3})*(?<mark>[.,])?$/u;
const SIGN_FIRST = /^\s?\p{Sc}(?!\s?\d)/u;

export const isCurrencySign = (text: string): boolean => /^\p{Sc}$/u.test(text);

/** What a superscript adds to the price that `before` ends in, such as `.99`. Undefined where it is no price's cents. */
export function centsOf(raised: string, before: string, { next }: Element): string | undefined {
  const amount = CENTS.test(raised) ? WHOLE_AMOUNT.exec(before)?.groups : undefined;
  if (!amount || !(amount.sign || SIGN_FIRST.test(bareText(next).slice(0, 5)))) return undefined;
  return (amount.mark ? "" : amount.thousands === "." ? "," : ".") + raised;
}
