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

export interface Sampler {
  /** The worst variant's chance on each document: even between 0 and all that the gains leave. */
  drawChances(): number[];
  /** The share of right fields in one attempt. Variants err independently. */
  rateAt(chance: number): number;
}

export function samplerFor({ gains, fields, cases }: Scenario): Sampler {
  const random = seeded(20_261_230);
  return {
    drawChances: () => Array.from({ length: cases }, () => random() * (1 - Math.max(...gains))),
    rateAt: (chance) => Array.from({ length: fields }).filter(() => random() < chance).length / fields,
  };
}

/** Runs that stop early. */
export async function simulate(scenario: Scenario): Promise<Outcome> {
  const { gains, cases, runs } = scenario;
  const { drawChances, rateAt } = samplerFor(scenario);
  const wins = gains.map(() => 0);
  const shares: number[] = [];
  for (let run = 0; run < runs; run++) {
    const chances = drawChances();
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
