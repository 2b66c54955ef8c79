/** Copies of a value that is growing in place. What has not changed since the last copy is shared with it. */
export class Snapshots {
  private readonly copies = new WeakMap<object, { readonly copy: object; readonly isFinal: boolean }>();

  /** `open` is the containers that may still change. */
  of(value: unknown, open: readonly object[]): unknown {
    if (typeof value !== "object" || value === null) return value;
    const last = this.copies.get(value);
    if (last?.isFinal) return last.copy;
    const before = Object.values(last?.copy ?? {});
    const parts = Object.values(value).map((part) => this.of(part, open));
    const isSame = last && parts.length === before.length && parts.every((part, i) => part === before[i]);
    const copy = isSame
      ? last.copy
      : Array.isArray(value)
        ? parts
        : Object.fromEntries(Object.keys(value).map((key, i) => [key, parts[i]]));
    this.copies.set(value, { copy, isFinal: !open.includes(value) });
    return copy;
  }
}
