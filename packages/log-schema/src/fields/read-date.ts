// The days that a written date can mean. Its time and zone are not read, so it stays the day as written.

export const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export interface Day {
  /** Under 100 when it was written with two digits. */
  readonly year: number;
  readonly month: number;
  /** Absent for a month alone. */
  readonly day?: number;
}

const LONGEST_DATE = 100;
const LANGUAGES = [
  "en",
  "de",
  "fr",
  "es",
  "it",
  "pt",
  "nl",
  "sv",
  "da",
  "nb",
  "fi",
  "pl",
  "cs",
  "ru",
  "uk",
  "tr",
  "id",
];
const FILLER = /^(?:st|nd|rd|th|er|o|of|the|day|on|at|de|del|le|den|der|am|um|a|г|года|р|r|feira)$/;
/** The year before each era's first. */
const ERAS: Readonly<Record<string, number>> = { 令和: 2018, 平成: 1988, 昭和: 1925 };
const ERA_YEAR = /(令和|平成|昭和)\s*(\d{1,2}|元)/;
const CLOCK = String.raw`\d{1,2}(?::\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?)?| ?[ap]\.?m\b\.?|時(?:\d{1,2}分)?)`;
const ZONE = String.raw`(?: ?(?:z\b|(?:utc|gmt)\b|[a-z]{1,3}[sde]t\b|uhr\b))?(?: ?[+-]\d\d?(?::?\d\d)?)?(?: \([a-z ]+\))?`;
const TIME = new RegExp(String.raw`(?:(?<=\d)t|(?<![\d:]))${CLOCK}${ZONE}|(?<=^\d{8})t\d{6}z?`);
const EAST_ASIAN = /^(\d+) ?[年년] ?(\d+) ?[月월](?: ?(\d+) ?[日일号])? ?(?:\(.\)|.曜日?|星期.|.요일)?$/;
const SEPARATORS = /^[\p{L}\d\s.,/'’()–-]*$/u;

let names: { months: Map<string, number>; weekdays: Set<string> } | undefined;

/** None for what is no date. `order` chooses where there are several. */
export function readDate(written: string, order?: DateOrder): Day[] {
  if (written.length > LONGEST_DATE) return [];
  const text = plain(written)
    .replace(ERA_YEAR, (_, era: string, year: string) => String((ERAS[era] as number) + (Number(year) || 1)))
    .replace(TIME, " ")
    .trim();
  const marked = EAST_ASIAN.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text);
  if (marked) return dayOf(marked[1], marked[2], marked[3]);
  if (!SEPARATORS.test(text)) return [];

  names ??= calendarNames();
  const { months, weekdays } = names;
  const all = (text.match(/\d+|\p{L}+/gu) ?? []).filter((word) => !FILLER.test(word));
  // In Spanish, `mar` is Tuesday and March.
  const monthAt = all.findLastIndex((word) => months.has(word));
  const others = all.filter((word, i) => i !== monthAt && !weekdays.has(word));
  if (others.some((word) => /\D/.test(word))) return [];
  const [first = "", second, third] = others;
  if (monthAt >= 0) {
    const month = String(months.get(all[monthAt] as string));
    if (others.length === 1) return first.length === 4 ? dayOf(first, month) : [];
    if (others.length !== 2) return [];
    return first.length === 4 ? dayOf(first, month, second) : dayOf(second, month, first);
  }
  if (others.length === 2)
    return first.length === 4 ? dayOf(first, second) : second?.length === 4 ? dayOf(second, first) : [];
  if (others.length !== 3) return [];
  const readings = {
    dmy: dayOf(third, second, first),
    mdy: dayOf(third, first, second),
    ymd: dayOf(first, second, third),
  };
  return order && readings[order].length > 0 ? readings[order] : Object.values(readings).flat();
}

/** Whether it is a date such as `12/25/2018`, whose first number cannot be what `order` starts with. */
export function isInOtherOrder(written: string, order: DateOrder): boolean {
  const first = /^\d\d?(?=[./-]\d+[./-])/.exec(written)?.[0];
  const [date] = readDate(written, order);
  return !!first && !!date && Number(first) !== { dmy: date.day, mdy: date.month, ymd: date.year }[order];
}

export function isSameDay(a: Day, b: Day): boolean {
  const isSameYear = Math.min(a.year, b.year) < 100 ? a.year % 100 === b.year % 100 : a.year === b.year;
  return isSameYear && a.month === b.month && a.day === b.day;
}

/** A list of one, or of none where the calendar has no such day. */
function dayOf(year = "", month = "", day?: string): Day[] {
  if (!/^(?:[1-9]\d)?\d\d$/.test(year) || !/^\d\d?$/.test(month) || !/^\d\d?$/.test(day ?? "1")) return [];
  const date = new Date(Date.UTC(Number(year.padStart(4, "20")), Number(month) - 1, Number(day ?? 1)));
  if (date.getUTCMonth() !== Number(month) - 1) return [];
  return [{ year: Number(year), month: Number(month), day: day === undefined ? day : Number(day) }];
}

/** In lower case, and without the accents of Latin letters. */
function plain(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/(?<=[a-z])\p{M}+/gu, "")
    .normalize();
}

function calendarNames(): NonNullable<typeof names> {
  const months = new Map([
    ["sept", 9],
    ["mrz", 3],
    ["janner", 1],
  ]);
  const weekdays = new Set(["tues", "thur", "thurs"]);
  for (const language of LANGUAGES) {
    for (const width of ["long", "short"] as const) {
      // Some languages inflect a month that follows a day.
      for (const day of [undefined, "numeric"] as const) {
        const format = new Intl.DateTimeFormat(language, { weekday: day && width, month: width, day, timeZone: "UTC" });
        for (let month = 1; month <= 12; month++) {
          // The first days of these twelve months fall on all seven weekdays.
          for (const { type, value } of format.formatToParts(Date.UTC(2001, month - 1))) {
            const word = /\p{L}+/u.exec(plain(value))?.[0];
            if (word && type === "weekday") weekdays.add(word);
            if (word && type === "month" && !months.has(word)) months.set(word, month);
          }
        }
      }
    }
  }
  return { months, weekdays };
}
