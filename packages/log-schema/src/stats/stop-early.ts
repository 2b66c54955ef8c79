// Which variants are still in, as an experiment goes through its cases.
import { isSurelyAhead } from "./anytime.js";
import { alphaAmong } from "./paired.js";

/** A variant's rate on one case, in each way that a verdict is worked out, by its name. Undefined where it has none. */
export type Scores = Readonly<Record<string, number | undefined>>;

/** It looks after this many cases, or after this share of those so far, so that calls can run side by side. */
const BETWEEN_LOOKS = { cases: 4, share: 0.1 } as const;

/** A lead must hold in every way. */
function beats(a: readonly Scores[], b: readonly Scores[], alpha: number): boolean {
  return Object.keys(a[0] ?? {}).every((way) => {
    const differences = a.flatMap((scores, at) => {
      const [own, other] = [scores[way], b[at]?.[way]];
      return own === undefined || other === undefined ? [] : own - other;
    });
    return isSurelyAhead(differences, alpha);
  });
}

/**
 * Has `run` try the variants on a few cases at a time, and drops each that another has surely beaten. `run` gives the
 * scores by variant and case, or undefined to give up. Gives the variants that are left.
 */
export async function runUntilSettled<Case, Variant>(
  cases: readonly Case[],
  variants: readonly Variant[],
  run: (cases: readonly Case[], variants: readonly Variant[]) => Promise<readonly Scores[][] | undefined>,
): Promise<Variant[]> {
  const alpha = alphaAmong(variants.length);
  let left = variants.map((variant) => ({ variant, scores: [] as Scores[] }));
  for (let done = 0; done < cases.length && left.length > 1; ) {
    const next = cases.slice(done, done + Math.max(BETWEEN_LOOKS.cases, Math.floor(done * BETWEEN_LOOKS.share)));
    const scored = await run(
      next,
      left.map(({ variant }) => variant),
    );
    if (!scored) break;
    done += next.length;
    const all = left.map(({ variant, scores }, at) => ({ variant, scores: scores.concat(scored[at] ?? []) }));
    left = all.filter(
      ({ scores }) => !all.some((other) => other.scores !== scores && beats(other.scores, scores, alpha)),
    );
  }
  return left.map(({ variant }) => variant);
}
