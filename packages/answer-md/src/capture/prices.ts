// A price whose cents are raised, as in $19⁹⁹. Read as a power, it would be another number.
import { bareText, type Element } from "./tree.js";

const CENTS = /^\d\d$/;
/** Of ten, in a sum of money. */
const LARGEST_POWER = 18;
/** At the end of a text. */
const WHOLE_AMOUNT = /(?<sign>\p{Sc}[ \u00a0]?)?(?<![\d.,])\d+(?:(?<thousands>[.,])\d{3})*(?<mark>[.,])?$/u;
const SIGN_FIRST = /^\s?\p{Sc}(?!\s?\d)/u;

export const isCurrencySign = (text: string): boolean => /^\p{Sc}$/u.test(text);

/** For two figures that are raised after the price that `before` ends in: how text writes them, and the doubt about that. */
export function priceRaised(
  raised: string,
  before: string,
  { next }: Element,
): { written: string; doubt: string } | undefined {
  const amount = CENTS.test(raised) ? WHOLE_AMOUNT.exec(before)?.groups : undefined;
  if (!amount || !(amount.sign || SIGN_FIRST.test(bareText(next).slice(0, 5)))) return undefined;
  if (/(?<![\d.,])10$/.test(before) && Number(raised) >= 10 && Number(raised) <= LARGEST_POWER)
    return {
      written: `^${raised}`,
      doubt: "is raised after a price. Text writes it as a power, though it may be cents",
    };
  return {
    written: (amount.mark ? "" : amount.thousands === "." ? "," : ".") + raised,
    doubt: "is raised after a price. Text writes it as cents, though it may be a note's number",
  };
}
