// How a field is named: `items[2].price`, or `items[].price` for all of them. A key with a dot is `["a.b"]`.

/** A key, an index, or null for any item. */
export type Step = string | number | null;

/** The keys and indices that lead to one place. */
export type Path = readonly (string | number)[];

const MOST_ITEMS = 10_000;
const PLAIN_KEY = /^[^.[\]]+$/;
const STEP = /\[\]|\[("(?:[^"\\]|\\.)*")\]|(?:^|(?<!^)\.)([^.[\]]+)/gy;
const QUOTED_OR_INDEX = /(\["(?:[^"\\]|\\.)*"\])|\[\d+\]/g;

export function pathTo(parent: string, step: Step): string {
  if (typeof step !== "string") return `${parent}[${step ?? ""}]`;
  if (!PLAIN_KEY.test(step)) return `${parent}[${JSON.stringify(step)}]`;
  return parent ? `${parent}.${step}` : step;
}

/** Undefined for what is no path, or names one item. */
export function stepsOf(path: string): Step[] | undefined {
  const matches = [...path.matchAll(STEP)];
  if (!path || matches.map(([whole]) => whole).join("") !== path) return undefined;
  try {
    return matches.map(([, quoted, plain]): Step => (quoted ? JSON.parse(quoted) : (plain ?? null)));
  } catch {
    return undefined;
  }
}

/** As `stepsOf`, for a path that names one place: `items[0].price`. */
export function placeOf(path: string): (string | number)[] | undefined {
  const indices = [...path.matchAll(QUOTED_OR_INDEX)].flatMap(([whole, quoted]) =>
    quoted ? [] : Number(whole.slice(1, -1)),
  );
  const steps = stepsOf(withoutIndices(path));
  if (steps?.filter((step) => step === null).length !== indices.length || indices.some((index) => index > MOST_ITEMS))
    return undefined;
  return steps.map((step) => step ?? (indices.shift() as number));
}

export function withoutIndices(path: string): string {
  return path.includes("[") ? path.replace(QUOTED_OR_INDEX, (_, quoted?: string) => quoted ?? "[]") : path;
}

/** Whether a path is `outer` or leads into it. */
export function isWithin(path: string, outer: string): boolean {
  return path.startsWith(outer) && /^[.[]?$/.test(path.charAt(outer.length));
}

/** The path of the key at the top that a field is under. */
export function topOf(path: string): string {
  return /^(?:\["(?:[^"\\]|\\.)*"\]|[^.[]+)/.exec(path)?.[0] ?? path;
}
