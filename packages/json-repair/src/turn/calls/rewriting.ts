import type { Limits } from "../../options.js";
import { parse } from "../../repair/parser.js";
import { Reading } from "../../repair/reading.js";
import type { InputBuffer } from "../delimiters/input-buffer.js";
import type { Show } from "./draft.js";

/** A token that has stayed unfinished for this long is read again only when it has doubled. */
const LONGEST_TOKEN_REREAD = 1024;

/** A part of the reply as JSON text, whose value is shown while it grows. The call is read again once it is whole. */
export class Rewriting {
  text = "";
  /** Where in the reply the text has come to. */
  at = 0;
  private reading: Reading | undefined;
  private unshown = "";
  private isOpen = true;

  constructor(
    private readonly input: InputBuffer,
    private readonly limits: Limits,
    private readonly show: Show | undefined,
  ) {}

  /** Adds what stands for the reply up to this offset. */
  write(piece: string, to: number): void {
    this.text += piece;
    if (this.show) this.unshown += piece;
    this.at = to;
  }

  copy(to: number, rewrite?: (piece: string) => string): void {
    const piece = this.input.slice(this.at, to);
    this.write(rewrite ? rewrite(piece) : piece, to);
  }

  /** For a reader to call before each wait, if anyone listens. */
  follow(rewrite?: (piece: string) => string): ((to: number) => void) | undefined {
    const { show } = this;
    return show && ((to) => this.showUpTo(to, show, rewrite));
  }

  private showUpTo(to: number, show: Show, rewrite?: (piece: string) => string): void {
    this.copy(to, rewrite);
    this.reading ??= new Reading("", 0, { limits: this.limits, streaming: true });
    const { reading, unshown } = this;
    const waiting = reading.source.text.length - reading.position;
    if (!this.isOpen || unshown === "" || (waiting > LONGEST_TOKEN_REREAD && unshown.length < waiting)) return;
    reading.append(unshown);
    this.unshown = "";
    this.isOpen = parse(reading) === "waiting";
    const { root, containers } = reading.builder;
    if (root !== undefined) show({ value: root, open: containers });
  }
}
