// When two values are equal. A value is read once, and may then be compared with every item of a list.
import { type Amount, amountIn } from "@kit/json-repair/fit";
import { distance } from "fastest-levenshtein";
import { type DateOrder, type Day, isSameDay, readDate } from "./read-date.js";

export type Scalar = string | number | boolean;
export type Verdict = "correct" | "wrong" | "pending";
export type CompareFunction = (value: Scalar, expected: Scalar) => boolean | Verdict;

export interface Comparator<Read = unknown> {
  /** Undefined for a value that is not of this kind. */
  read(value: Scalar): Read | undefined;
  compare(got: Read, expected: Read): Verdict;
  /** It compares a number as the reply wrote it. */
  readonly readsAmounts?: true;
  readonly readsDates?: true;
  readonly dateOrder?: DateOrder;
  /** Comparing two texts takes the product of their lengths. */
  readonly isQuadratic?: true;
  /** Completes "The right answer …", for one that is poor to grade by. */
  doubt?(expected: Read | undefined): string | false;
}

const verdictOf = (isEqual: boolean): Verdict => (isEqual ? "correct" : "wrong");

/** The number 22 is the text "22". A boolean is no text. */
export function exactly(value: Scalar): string | boolean {
  return typeof value === "number" ? String(value) : value;
}

export const EXACT: Comparator = { read: exactly, compare: (got, expected) => verdictOf(got === expected) };

export const JUDGE: Comparator = {
  read: exactly,
  compare: (got, expected) => (got === expected ? "correct" : "pending"),
};

const OTHER_WIDTH = /[\uff00-\uffef]+/g;

export const TEXT: Comparator<string> = {
  // NFKC on all of it would make 10² the same as 102.
  read: (value) =>
    String(value)
      .replace(OTHER_WIDTH, (run) => run.normalize("NFKC"))
      .toUpperCase()
      .toLowerCase()
      .normalize()
      .replace(/\s+/g, " ")
      .trim(),
  compare: EXACT.compare,
};

/** What a few steps of arithmetic can leave, relative to the number. */
const ROUNDING = 8 * Number.EPSILON;

export const DECIMAL_MARKS = [".", ","] as const;
export const TWO_NUMBERS = 'can be read as two numbers. Give the rule { decimal: "." } or { decimal: "," }';
type DecimalMark = (typeof DECIMAL_MARKS)[number];

/** With no `decimal`, `60.000` is sooner sixty, and `1,200` twelve hundred. Their other readings are for a judge. */
export function numbersWithin(tolerance: number, decimal?: DecimalMark): Comparator<Amount> {
  function isNear(got: number, expected: number): boolean {
    const areWhole = Number.isInteger(got) && Number.isInteger(expected);
    const slack = areWhole ? 0 : ROUNDING * Math.max(Math.abs(got), Math.abs(expected));
    return Math.abs(got - expected) <= tolerance + slack;
  }
  const readingsOf = ({ value, byDecimalMark }: Amount): number[] =>
    byDecimalMark ? Object.values(byDecimalMark) : [value];
  return {
    readsAmounts: true,
    doubt(expected) {
      if (!expected) return "is not a number, so only the same text equals it";
      return !!expected.byDecimalMark && TWO_NUMBERS;
    },
    read(value) {
      if (typeof value !== "string") return Number.isFinite(value) ? { value: Number(value) } : undefined;
      const amount = amountIn(value);
      return decimal && amount?.byDecimalMark
        ? { value: amount.byDecimalMark[decimal], currencies: amount.currencies }
        : amount;
    },
    compare(got, expected) {
      if (expected.currencies && got.currencies?.every((code) => !expected.currencies?.includes(code))) return "wrong";
      if (isNear(got.value, expected.value)) return "correct";
      if (!got.byDecimalMark && !expected.byDecimalMark) return "wrong";
      return readingsOf(got).some((each) => readingsOf(expected).some((right) => isNear(each, right)))
        ? "pending"
        : "wrong";
    },
  };
}

/** The similarity is one less the edit distance over the longer length, as in DocVQA's ANLS. */
export function similarTo(least: number): Comparator<string> {
  return {
    isQuadratic: true,
    read: TEXT.read,
    compare(got, expected) {
      const allowed = (1 - least + ROUNDING) * Math.max(got.length, expected.length);
      return verdictOf(Math.abs(got.length - expected.length) <= allowed && distance(got, expected) <= allowed);
    },
  };
}

export function datesIn(order?: DateOrder): Comparator<Day[]> {
  return {
    readsDates: true,
    dateOrder: order,
    doubt(expected) {
      if (!expected) return "is not a date, so only the same text equals it";
      const isAmbiguous = expected.some((day) => !isSameDay(day, expected[0] as Day));
      return isAmbiguous && "can be read as several days. Write it as 2026-03-04, or give the rule { order: dmy }";
    },
    read(value) {
      const days = readDate(String(value), order);
      return days.length > 0 ? days : undefined;
    },
    compare(got, expected) {
      if (!got.some((day) => expected.some((right) => isSameDay(day, right)))) return "wrong";
      // `3/4/2026` and `03/04/2026` are one day, whichever that is.
      const isWrittenAlike =
        got.length === expected.length && got.every((day, i) => isSameDay(day, expected[i] as Day));
      const isSure = got.every((day) => expected.every((right) => isSameDay(day, right)));
      return isWrittenAlike || isSure ? "correct" : "pending";
    },
  };
}

export function byFunction(decide: CompareFunction, path: string): Comparator<Scalar> {
  return {
    read: (value) => value,
    compare(got, expected) {
      const answer = decide(got, expected);
      if (typeof answer === "boolean") return verdictOf(answer);
      if (answer === "correct" || answer === "wrong" || answer === "pending") return answer;
      throw new TypeError(`The rule for ${path} must give a boolean, "correct", "wrong" or "pending", and no promise.`);
    },
  };
}
