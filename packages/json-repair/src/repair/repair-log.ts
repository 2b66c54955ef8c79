import type { RepairCode } from "../codes.js";

export interface Note {
  readonly code: RepairCode;
  readonly at: number;
}

interface Tally {
  readonly code: RepairCode;
  count: number;
}

/** The repairs made to a text. All are counted, and the first `maxNotes` of each kind keep their position. */
export class RepairLog {
  readonly notes: Note[] = [];
  private readonly tallies = new Map<RepairCode, Tally>();
  /** A text tends to repeat its fault, and this saves looking it up. */
  private lastTally: Tally | undefined;

  constructor(private readonly maxNotes: number) {}

  add(code: RepairCode, at: number): void {
    let tally = this.lastTally;
    if (tally?.code !== code) {
      tally = this.tallies.get(code);
      if (!tally) {
        tally = { code, count: 0 };
        this.tallies.set(code, tally);
      }
      this.lastTally = tally;
    }
    if (tally.count++ < this.maxNotes) this.notes.push({ code, at });
  }

  counts(): Map<RepairCode, number> {
    return new Map([...this.tallies.values()].map(({ code, count }) => [code, count]));
  }
}
