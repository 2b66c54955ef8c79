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
  private breaks = 0;
  private lastCode = 0;
  private space = false;
  private atLineStart = true;
  /** A cell has begun and is empty so far, so the line still needs its end. */
  private endsInTab = false;
  /** What waits to stand before the next piece. */
  private leading = "";
  private lastPiece = "";
  private pieceBefore = "";

  block(breaks: number): void {
    if (this.isOnOneLine) this.space ||= breaks > 0;
    else if (breaks > this.breaks) this.breaks = breaks;
  }

  /** A line break, or the tab between cells. */
  separator(sign: string): void {
    this.space = this.isOnOneLine;
    if (this.isOnOneLine) return;
    this.write(sign, "");
    this.atLineStart = true;
    this.endsInTab = sign !== "\n";
  }

  words(data: string, preserved: boolean): void {
    const isBlank = !data.trim();
    if (!isBlank) this.pieces++;
    if (preserved && !this.isOnOneLine)
      return void (data && this.write(data.replaceAll("\r\n", "\n"), isBlank ? "" : this.takeLeading()));
    const collapsed = COLLAPSIBLE.test(data) ? data.replace(/[ \t\r\n\f]+/g, " ") : data;
    const leading = collapsed.charCodeAt(0) === SPACE;
    const trailing = collapsed.charCodeAt(collapsed.length - 1) === SPACE;
    const inner = leading || trailing ? collapsed.slice(Number(leading), trailing ? -1 : undefined) : collapsed;
    this.space ||= leading;
    if (inner) this.write(inner, this.takeLeading());
    this.space ||= trailing;
  }

  /** Whether these words would begin with a figure, right after a figure. */
  wouldJoinFigures(data: string): boolean {
    return isDigit(this.lastCode) && isDigit(data.charCodeAt(0)) && !this.space && !this.breaks && !this.leading;
  }

  /** Puts a mark right before the next piece, whatever space or breaks come first. */
  lead(mark: string): void {
    this.leading += mark;
  }

  /** Indents the next piece, unless a mark already waits to stand before it. */
  indent(spaces: string): void {
    if (!this.leading.trim()) this.leading = spaces;
  }

  /** The last few signs that the next piece would touch. To slice `text` would copy all of it. */
  get ending(): string {
    return this.space || this.breaks > 0 ? "" : (this.pieceBefore + this.lastPiece).slice(-ENDING_LENGTH);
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

  private write(piece: string, leading: string): void {
    if (this.breaks > 0 && this.text)
      this.text += LINE_BREAKS[this.breaks - Number(this.atLineStart && !this.endsInTab)];
    else if (this.space && !this.atLineStart) this.text += " ";
    this.text += leading ? leading + piece : piece;
    this.pieceBefore = this.space || this.breaks > 0 ? "" : this.lastPiece;
    this.lastPiece = piece;
    this.breaks = 0;
    this.space = false;
    this.endsInTab = false;
    this.lastCode = piece.charCodeAt(piece.length - 1);
    this.atLineStart = this.lastCode === LINE_FEED;
  }
}
