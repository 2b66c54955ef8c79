// A table of what files declare. With no include paths, a name means the file's own, or else the nearest shared one.
import { memo } from "../../memo.js";

interface Entry<T> {
  readonly file: string;
  readonly value: T;
}

export class Names<T> {
  private readonly own = new Map<string, Map<string, T>>();
  private readonly shared = new Map<string, Entry<T>[]>();
  private readonly nearest = new Map<string, Map<string, { value: T | undefined }>>();

  /** `isShared`: other files see it, as they do what a header declares. */
  add(name: string, file: string, value: T, isShared: boolean): void {
    memo(this.own, file, () => new Map<string, T>()).set(name, value);
    if (!isShared) return;
    memo(this.shared, name, (): Entry<T>[] => []).push({ file, value });
    this.nearest.delete(name);
  }

  findOwn(name: string, file: string): T | undefined {
    return this.own.get(file)?.get(name);
  }

  findShared(name: string, file: string): T | undefined {
    const entries = this.shared.get(name);
    if (!entries || entries.length === 1) return entries?.[0]?.value;
    const known = memo(this.nearest, name, () => new Map<string, { value: T | undefined }>());
    return memo(known, file, () => ({ value: nearestOf(entries, file, (entry) => entry.file).at(-1)?.value })).value;
  }

  find(name: string, file: string): T | undefined {
    return this.findOwn(name, file) ?? this.findShared(name, file);
  }
}

/** Those whose folders have most in common with that of `file`. */
export function nearestOf<T>(items: readonly T[], file: string, fileOf: (item: T) => string): T[] {
  const folders = file.split("/").slice(0, -1);
  const closeness = items.map((item) => {
    const others = fileOf(item).split("/");
    const differs = folders.findIndex((folder, depth) => folder !== others[depth]);
    return differs < 0 ? folders.length : differs;
  });
  const most = closeness.reduce((a, b) => Math.max(a, b), 0);
  return items.filter((_, index) => closeness[index] === most);
}
