// Seeded experiments on documents that differ widely in how hard they are, for the tests and the benchmark.
import { runUntilSettled } from "./stop-early.js";

export interface Scenario {
  /** How much more accurate each variant is than the worst. */
  readonly gains: readonly number[];
  readonly fields: number;
  readonly cases: number;
  readonly runs: number;
}

export interface Outcome {
  /** The share of the runs that each variant won. */
  readonly wins: readonly number[];
  /** Of the calls that a whole run makes. */
  readonly medianShareOfCalls: number;
}

/** Park and Miller's generator. */
function seeded(seed: number): () => number {
  let state = seed;
  return (): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** The worst variant's chance on a document is even between 0 and all that the gains leave. Variants err independently. */
export async function simulate({ gains, fields, cases, runs }: Scenario): Promise<Outcome> {
  const random = seeded(20_261_230);
  const rateAt = (chance: number): number =>
    Array.from({ length: fields }).filter(() => random() < chance).length / fields;
  const wins = gains.map(() => 0);
  const shares: number[] = [];
  for (let run = 0; run < runs; run++) {
    const chances = Array.from({ length: cases }, () => random() * (1 - Math.max(...gains)));
    let calls = 0;
    const [winner = 0, rival] = await runUntilSettled(chances, [...gains.keys()], async (next, variants) => {
      calls += next.length * variants.length;
      return variants.map((variant) =>
        next.map((chance) => ({ asItStands: rateAt(chance + (gains[variant] as number)) })),
      );
    });
    if (rival === undefined) (wins[winner] as number)++;
    shares.push(calls / (cases * gains.length));
  }
  return {
    wins: wins.map((count) => count / runs),
    medianShareOfCalls: shares.sort((a, b) => a - b)[runs >> 1] as number,
  };
}
