const LINE_BREAKS: readonly string[] = ["", "\n", "\n\n"];
const COLLAPSIBLE = /[\t\r\n\f]| {2}/;
const [LINE_FEED, SPACE, ZERO, NINE] = [10, 32, 48, 57];
const ENDING_LENGTH = 30;

function isDigit(code: number): boolean {
  return code >= ZERO && code <= NINE;
}

/** Lays text out as a browser does: runs of space are one, and none is left at a line's ends. */
export class TextWriter {
  text = "";
  /** Counts the pieces that are not blank. */
  pieces = 0;
  /** All stays on one line, as in a table's row. */
  isOnOneLine = false;
  /** Before each line that is no code, as in a nested list. */
  margin = "";
  private breaks = 0;
  private lastCode = 0;
  private space = false;
  private atLineStart = true;
  /** A cell has begun and is empty so far, so the line still needs its end. */
  private endsInTab = false;
  /** What waits to stand before the next piece. */
  private leading = "";
  /** The margin of the line on which that will stand. */
  private leadingMargin = "";
  /** What was written since the last gap, or the end of that. */
  private tail = "";

  block(breaks: number): void {
    if (this.isOnOneLine) this.space ||= breaks > 0;
    else if (breaks > this.breaks) this.breaks = breaks;
  }

  /** A line break, or the tab between cells. */
  separator(sign: string): void {
    this.space = this.isOnOneLine;
    if (this.isOnOneLine) return;
    this.write(sign, "", sign === "\n" ? "" : this.margin);
    this.atLineStart = true;
    this.endsInTab = sign !== "\n";
  }

  words(data: string, preserved: boolean, isInCode = false): void {
    const isBlank = !data.trim();
    if (!isBlank) this.pieces++;
    if (preserved && !this.isOnOneLine)
      return void (
        data &&
        this.write(
          data.replaceAll("\r\n", "\n"),
          isBlank ? "" : this.takeLeading(),
          isInCode || isBlank ? "" : this.margin,
        )
      );
    const collapsed = COLLAPSIBLE.test(data) ? data.replace(/[ \t\r\n\f]+/g, " ") : data;
    const leading = collapsed.charCodeAt(0) === SPACE;
    const trailing = collapsed.charCodeAt(collapsed.length - 1) === SPACE;
    const inner = leading || trailing ? collapsed.slice(Number(leading), trailing ? -1 : undefined) : collapsed;
    this.space ||= leading;
    if (inner) this.write(inner, this.takeLeading(), this.margin);
    this.space ||= trailing;
  }

  /** Whether these words would begin with a figure, right after a figure. */
  wouldJoinDigits(data: string): boolean {
    return isDigit(this.lastCode) && isDigit(data.charCodeAt(0)) && !this.space && !this.breaks && !this.leading;
  }

  /** Puts a mark right before the next piece, whatever space or breaks come first. */
  lead(mark: string): void {
    if (!this.leading) this.leadingMargin = this.margin;
    this.leading += mark;
  }

  /** The last few signs that the next piece would touch. To slice `text` would copy all of it. */
  get ending(): string {
    return this.space || this.breaks > 0 ? "" : this.tail.slice(-ENDING_LENGTH);
  }

  /** Takes back a mark that nothing has followed, and says whether it did. */
  unlead(mark: string): boolean {
    const isWaiting = this.leading.endsWith(mark);
    if (isWaiting) this.leading = this.leading.slice(0, -mark.length);
    return isWaiting;
  }

  /** Puts a mark right after the last piece. */
  trail(mark: string): void {
    this.text += mark;
    this.lastCode = mark.charCodeAt(mark.length - 1);
  }

  private takeLeading(): string {
    const { leading } = this;
    this.leading = "";
    return leading;
  }

  private write(piece: string, leading: string, margin: string): void {
    const startsLine = this.breaks > 0 || (this.atLineStart && !this.endsInTab);
    if (this.breaks > 0 && this.text)
      this.text += LINE_BREAKS[this.breaks - Number(this.atLineStart && !this.endsInTab)];
    else if (this.space && !this.atLineStart) this.text += " ";
    if (startsLine) this.text += leading ? this.leadingMargin : margin;
    this.text += leading ? leading + piece : piece;
    this.tail = this.space || this.breaks > 0 ? piece : this.tail.slice(-ENDING_LENGTH) + piece;
    this.breaks = 0;
    this.space = false;
    this.endsInTab = false;
    this.lastCode = piece.charCodeAt(piece.length - 1);
    this.atLineStart = this.lastCode === LINE_FEED;
  }
}
