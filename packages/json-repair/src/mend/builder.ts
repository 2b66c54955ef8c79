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
  private readonly containers: Container[] = [];
  private top: Container | undefined;
  /** Whether the last value was still arriving, so that the next one takes its place. */
  private provisional = false;
  private readonly pieces: string[] | undefined;

  constructor(
    private readonly source: Source,
    readonly wantsText: boolean,
  ) {
    this.pieces = wantsText ? [] : undefined;
  }

  put(value: unknown, spelling?: string): void {
    const { top, key } = this;
    if (this.inObject) {
      const object = top as Record<string, unknown>;
      if (object[key] === undefined) object[key] = value;
      else {
        if (Object.hasOwn(object, key)) this.source.note("duplicate-key", this.keyAt);
        // Not an assignment, which for "__proto__" would change the prototype.
        Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
      }
    } else if (top === undefined) this.root = value;
    else {
      if (this.provisional) (top as unknown[]).pop();
      (top as unknown[]).push(value);
    }
    this.provisional = false;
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

  /** The last item of the innermost container, which is an array. */
  lastItem(): unknown {
    return (this.top as unknown[]).at(-1);
  }

  text(): string | undefined {
    return this.pieces?.join("");
  }
}
