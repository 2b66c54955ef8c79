// How much work a function gets. It rests on that function alone, and on the size class of the program, so a change
// elsewhere seldom moves its findings, and the whole grows linearly.

export interface Limits {
  readonly isCoarse: boolean;
  /** Labels: the largest recursion that tells apart the structs of one type, how often one is summed up, and its writes. */
  readonly labels: { readonly fineRecursion: number; readonly rounds: number; readonly writes: number };
  /** Numbers are followed in this many functions. */
  readonly functions: number;
  /** To a function with more calls than this, what its callees do is not known. Nor is it once they have given so many terms. */
  readonly calls: number;
  readonly termsFromCalls: number;
  /** One visit of a function ends after so many of its terms. */
  readonly termsInVisit: number;
  /** What a summary's effects hold: terms of this many nodes in all, this many objects, and this many cells. */
  readonly effects: { readonly nodes: number; readonly objects: number; readonly cells: number };
  /** A function is visited in so many contexts that its obligations and calls add up to `work`, within these. */
  readonly visits: { readonly work: number; readonly least: number; readonly most: number };
  /** The solver's work for one question, and for a visit of a function, of which the first few each get a share. */
  readonly question: { readonly least: number; readonly most: number };
  readonly solver: { readonly perFunction: number; readonly perObligation: number; readonly shares: number };
}

const FINE: Omit<Limits, "functions"> = {
  isCoarse: false,
  labels: { fineRecursion: 4, rounds: 8, writes: 24 },
  calls: 400,
  termsFromCalls: 15_000,
  termsInVisit: 15_000,
  effects: { nodes: 400, objects: 10, cells: 40 },
  visits: { work: 600, least: 4, most: 200 },
  question: { least: 1500, most: 20_000 },
  solver: { perFunction: 60_000, perObligation: 1000, shares: 4 },
};

/** All of its functions are followed, with smaller summaries, since those of all are held at once. */
const MIDDLE: Omit<Limits, "functions"> = {
  ...FINE,
  termsFromCalls: 4000,
  termsInVisit: 6000,
  effects: { nodes: 120, objects: 5, cells: 16 },
  visits: { work: 200, least: 2, most: 40 },
  solver: { ...FINE.solver, perFunction: 30_000, shares: 2 },
};

const COARSE: Omit<Limits, "functions"> = {
  isCoarse: true,
  labels: { fineRecursion: 0, rounds: 2, writes: 4 },
  calls: 60,
  termsFromCalls: 3000,
  termsInVisit: 3000,
  effects: { nodes: 40, objects: 3, cells: 8 },
  visits: { work: 60, least: 1, most: 8 },
  question: { least: 500, most: 5000 },
  solver: { perFunction: 10_000, perObligation: 200, shares: 1 },
};

/** In a large program, a function with more, such as the loop of an interpreter, would take as much work as all others. */
export const MOST_CALLS_WHEN_COARSE = 250;
const MOST_FUNCTIONS = { fine: 450, middle: 1000 } as const;
/** Of a larger program, so many functions or this share of them. */
const NEAR_SOURCES = { least: 1000, share: 1 / 5 } as const;

export function limitsFor(functions: number): Limits {
  if (functions <= MOST_FUNCTIONS.middle) return { ...(functions <= MOST_FUNCTIONS.fine ? FINE : MIDDLE), functions };
  return { ...COARSE, functions: Math.max(NEAR_SOURCES.least, NEAR_SOURCES.share * functions) };
}
