// Finds any of many texts in one pass, so that the secrets of 100,000 logs cost no more to hide than those of one.
export type Span = readonly [start: number, end: number];

/** Texts are looked up by this many of their first characters. */
const PREFIX_LENGTH = 4;
/** A longer text is looked for piece by piece. */
const LONGEST_PIECE = 100;

export class TextFinder {
  private readonly pieces = new Set<string>();
  private readonly lengthsByPrefix = new Map<string, Set<number>>();
  private readonly firstCharacters = new Set<number>();
  private readonly prefixLengths = new Set<number>();

  get isEmpty(): boolean {
    return this.pieces.size === 0;
  }

  add(text: string): void {
    for (let at = 0; at < text.length; at += LONGEST_PIECE) {
      const piece = text.slice(Math.max(0, Math.min(at, text.length - LONGEST_PIECE)), at + LONGEST_PIECE);
      const prefix = piece.slice(0, PREFIX_LENGTH);
      this.pieces.add(piece);
      this.firstCharacters.add(piece.charCodeAt(0));
      this.prefixLengths.add(prefix.length);
      this.lengthsByPrefix.set(prefix, (this.lengthsByPrefix.get(prefix) ?? new Set<number>()).add(piece.length));
    }
  }

  /** They may overlap. */
  *spansIn(text: string): Generator<Span> {
    for (const prefixLength of this.prefixLengths) {
      for (let at = 0; at + prefixLength <= text.length; at++) {
        if (!this.firstCharacters.has(text.charCodeAt(at))) continue;
        for (const length of this.lengthsByPrefix.get(text.slice(at, at + prefixLength)) ?? [])
          if (at + length <= text.length && this.pieces.has(text.slice(at, at + length))) yield [at, at + length];
      }
    }
  }
}
