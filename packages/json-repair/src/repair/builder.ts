import type { Closer } from "./characters.js";
import type { Source } from "./source.js";

type Container = Record<string, unknown> | unknown[];

/** Builds the value in place, so that it is whole after every step, and on request its JSON text too. */
export class Builder {
  root: unknown;
  /** The closing bracket of each open container, the innermost last. */
  readonly expected: Closer[] = [];
  inObject = false;
  /** The key that the next value belongs to, and its offset. */
  key = "";
  keyAt = 0;
  readonly wantsSpelling: boolean;
  /** Those that are open, the innermost last. */
  readonly containers: Container[] = [];
  private top: Container | undefined;
  /** Whether the last value was still arriving, so that the next one takes its place. */
  private provisional = false;
  private readonly pieces: string[] | undefined;

  constructor(private readonly source: Source) {
    const { withText, onNumber } = source.options;
    this.pieces = withText ? [] : undefined;
    this.wantsSpelling = withText === true || onNumber !== undefined;
  }

  put(value: unknown, spelling?: string): void {
    const { top, key } = this;
    if (this.inObject) {
      const object = top as Record<string, unknown>;
      if (object[key] === undefined) object[key] = value;
      else {
        if (!this.provisional && Object.hasOwn(object, key)) this.source.note("duplicate-key", this.keyAt);
        // Not an assignment, which for "__proto__" would change the prototype.
        Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
      }
    } else if (top === undefined) this.root = value;
    else {
      if (this.provisional) (top as unknown[]).pop();
      (top as unknown[]).push(value);
    }
    this.provisional = false;
    if (spelling !== undefined && top && typeof value === "number")
      this.source.options.onNumber?.(top, Array.isArray(top) ? top.length - 1 : key, spelling);
    if (this.pieces) {
      const last = this.pieces.at(-1);
      if (last !== undefined && last !== "{" && last !== "[") this.pieces.push(",");
      if (this.inObject) this.pieces.push(`${JSON.stringify(key)}:`);
      this.pieces.push(spelling ?? JSON.stringify(value));
    }
  }

  /** Puts a value that is still arriving. */
  preview(value: unknown): void {
    this.put(value);
    this.provisional = true;
  }

  open(closer: Closer): void {
    const container = closer === "}" ? {} : [];
    this.put(container, closer === "}" ? "{" : "[");
    this.enter(container, closer);
  }

  private enter(container: Container, closer: Closer): void {
    this.expected.push(closer);
    this.containers.push(container);
    this.top = container;
    this.inObject = closer === "}";
  }

  close(): void {
    const { expected, containers } = this;
    this.pieces?.push(this.inObject ? "}" : "]");
    expected.pop();
    containers.pop();
    this.top = containers.length > 0 ? containers[containers.length - 1] : undefined;
    this.inObject = containers.length > 0 && expected[expected.length - 1] === "}";
  }

  /** Turns the object that was just opened into an array. */
  reopenAsArray(): void {
    this.close();
    this.pieces?.splice(-2, 2, "[");
    const array: unknown[] = [];
    if (this.inObject) Object.defineProperty(this.top, this.key, { value: array });
    else if (this.top) (this.top as unknown[]).splice(-1, 1, array);
    else this.root = array;
    this.enter(array, "]");
  }

  /** Closes the outermost container, and goes on in a new array around it. */
  wrapRoot(): void {
    this.close();
    this.pieces?.unshift("[");
    const array = [this.root];
    this.root = array;
    this.enter(array, "]");
  }

  /** In an array that starts with rows: how many plain values follow the last of them. Otherwise 0. */
  looseItems(): number {
    const items = this.top as unknown[];
    if (this.inObject || items.length === 0 || !Array.isArray(items[0])) return 0;
    const lastRow = items.findLastIndex((item) => typeof item === "object" && item !== null);
    return Array.isArray(items[lastRow]) ? items.length - 1 - lastRow : 0;
  }

  /** Makes a row of the last `count` items. */
  groupLast(count: number): void {
    const items = this.top as unknown[];
    items.push(items.splice(-count));
    // Between the items' pieces are commas.
    this.pieces?.splice(1 - 2 * count, 0, "[");
    this.pieces?.push("]");
  }

  /** Of the innermost container, which is an array. */
  itemCount(): number {
    return (this.top as unknown[]).length;
  }

  /** The first item of the innermost container, which is an array. */
  firstItem(): unknown {
    return (this.top as unknown[])[0];
  }

  /** The last item of the innermost container, which is an array. */
  lastItem(): unknown {
    return (this.top as unknown[]).at(-1);
  }

  text(): string | undefined {
    return this.pieces?.join("");
  }
}
