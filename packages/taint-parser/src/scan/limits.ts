// How much work a function gets. It rests on that function alone, and on whether the program is large, so a change
// elsewhere seldom moves its findings, and the whole grows linearly.

export interface Limits {
  readonly isCoarse: boolean;
  /** Labels: the largest recursion that tells apart the structs of one type, how often one is summed up, and its writes. */
  readonly labels: { readonly fineRecursion: number; readonly rounds: number; readonly writes: number };
  /** Numbers are followed in this many functions. */
  readonly functions: number;
  /** To a function with more calls than this, what its callees do is not known. */
  readonly calls: number;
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
  effects: { nodes: 400, objects: 10, cells: 40 },
  visits: { work: 600, least: 4, most: 200 },
  question: { least: 1500, most: 20_000 },
  solver: { perFunction: 60_000, perObligation: 1000, shares: 4 },
};

const COARSE: Omit<Limits, "functions"> = {
  isCoarse: true,
  labels: { fineRecursion: 0, rounds: 2, writes: 4 },
  calls: 60,
  effects: { nodes: 40, objects: 3, cells: 8 },
  visits: { work: 60, least: 1, most: 8 },
  question: { least: 500, most: 5000 },
  solver: { perFunction: 10_000, perObligation: 200, shares: 1 },
};

/** In a large program, a function with more, such as the loop of an interpreter, would take as much work as all others. */
export const MOST_CALLS_WHEN_COARSE = 250;
const MOST_FUNCTIONS_FINE = 1000;
/** Of a larger program, so many functions or this share of them. */
const NEAR_SOURCES = { least: 1000, share: 1 / 5 } as const;

export const limitsFor = (functions: number): Limits =>
  functions <= MOST_FUNCTIONS_FINE
    ? { ...FINE, functions }
    : { ...COARSE, functions: Math.max(NEAR_SOURCES.least, NEAR_SOURCES.share * functions) };
