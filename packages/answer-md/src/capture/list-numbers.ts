// The numbers that a browser puts before the items of a list.
import type { Element } from "./tree.js";

const STYLES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
  }),
);
const UNNUMBERED = /^(?:none|disc|circle|square)$/;
const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };
const LARGEST_ROMAN = 3999;
const LETTERS = 26;

export interface ItemNumber {
  readonly value: number;
  /** As it is shown, such as `3` or `iv`. */
  readonly label: string;
  /** As the attribute `type` names that style. */
  readonly type: string;
}

export type Numbering = (item: Element) => ItemNumber;

/** Numbers each item of a list in turn. Undefined for a list that shows none. `listStyle` is what its own style says. */
export function createNumbering(
  list: Element,
  listStyle: string | undefined,
  count: () => number,
): Numbering | undefined {
  const { start, reversed, type: given } = list.attribs;
  if (listStyle ? UNNUMBERED.test(listStyle) : list.name !== "ol") return undefined;
  const ofList = (listStyle ? STYLES.get(listStyle) : given) ?? "1";
  const step = reversed === undefined ? 1 : -1;
  let next = integerOf(start) ?? (step > 0 ? 1 : count());
  return ({ attribs }) => {
    const value = integerOf(attribs.value) ?? next;
    next = value + step;
    const type = [attribs.type, ofList].find((each) => /^[ai1]$/i.test(each ?? "")) ?? "1";
    return { value, label: spell(value, type), type };
  };
}

function integerOf(text: string | undefined): number | undefined {
  const number = Number.parseInt(text ?? "", 10);
  return Number.isSafeInteger(number) ? number : undefined;
}

function spell(number: number, type: string): string {
  let text = "";
  if (type.toLowerCase() === "a")
    for (let rest = number; rest > 0; rest = Math.floor((rest - 1) / LETTERS))
      text = (((rest - 1) % LETTERS) + 10).toString(36) + text;
  else if (type.toLowerCase() === "i" && number <= LARGEST_ROMAN) {
    let rest = number;
    for (const [sign, value] of Object.entries(ROMAN)) for (; rest >= value; rest -= value) text += sign;
  }
  return (type === type.toUpperCase() ? text.toUpperCase() : text) || `${number}`;
}
