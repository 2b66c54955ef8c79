import type { Element } from "domhandler";

const BLOCKS =
  "address article blockquote caption dd details dialog div dl dt fieldset figcaption figure footer h1 h2 h3 h4 h5 h6 header hr legend li main menu ol option pre section summary table tr ul";
const BREAKS = new Map([["p", 2], ...BLOCKS.split(" ").map((name) => [name, 1] as const)]);

/** The line breaks that an element has around it. */
export function breaksOf({ name }: Element): number {
  return BREAKS.get(name) ?? 0;
}

export function keepsSpaces({ name, attribs: { style } }: Element): boolean {
  return name === "pre" || (style !== undefined && /white-space:\s*(?:pre|break-spaces)/i.test(style));
}

const LINE_BREAKS: readonly string[] = ["", "\n", "\n\n"];
const COLLAPSIBLE = /[\t\r\n\f]| {2}/;

/** Lays text out as a browser does: runs of space are one, and none is left at a line's ends. */
export class TextWriter {
  text = "";
  /** Counts the pieces that are not blank. */
  pieces = 0;
  private breaks = 0;
  private space = false;
  private atLineStart = true;

  block(breaks: number): void {
    this.breaks = Math.max(this.breaks, breaks);
  }

  /** A line break, or the tab between cells. */
  separator(sign: string): void {
    this.space = false;
    if (sign === "\t" && !this.atLineStart) this.breaks = 0;
    this.write(sign);
    this.atLineStart = true;
  }

  words(data: string, preserved: boolean): void {
    if (data.trim()) this.pieces++;
    if (preserved) return void (data && this.write(data.replaceAll("\r\n", "\n")));
    const collapsed = COLLAPSIBLE.test(data) ? data.replace(/[ \t\r\n\f]+/g, " ") : data;
    const leading = collapsed.charCodeAt(0) === 32;
    const trailing = collapsed.charCodeAt(collapsed.length - 1) === 32;
    const inner = leading || trailing ? collapsed.slice(Number(leading), trailing ? -1 : undefined) : collapsed;
    this.space ||= leading;
    if (inner) this.write(inner);
    this.space ||= trailing;
  }

  private write(piece: string): void {
    if (this.breaks > 0 && this.text) this.text += LINE_BREAKS[this.breaks - Number(this.atLineStart)];
    else if (this.space && !this.atLineStart) this.text += " ";
    this.text += piece;
    this.breaks = 0;
    this.space = false;
    this.atLineStart = piece.charCodeAt(piece.length - 1) === 10;
  }
}
