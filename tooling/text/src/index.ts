/** Such as `1 test` or `2 tests`. */
export function counted(
  count: number,
  one: string,
  many = `${one}s`,
  format: (count: number) => string = String,
): string {
  return `${format(count)} ${count === 1 ? one : many}`;
}

/** For sorting by code units, which gives the same order in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

const NEARLY_ALL = 99.9;
const ROUNDING_ERROR = 1e-9;

/** To one decimal. A share below 1 never becomes 100, which would say that nothing failed. */
export function percentOf(share: number): number {
  const percent = Number((100 * share).toFixed(1));
  return percent === 100 && share < 1 - ROUNDING_ERROR ? NEARLY_ALL : percent;
}
