// Runners leave out and null their fields freely, so each is read for what it is.
export type Fields = Readonly<Record<string, unknown>>;

const NONE: Fields = {};

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : NONE;
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Without colour codes and carriage returns. */
export function textOf(value: unknown): string {
  if (typeof value !== "string") return "";
  // pytest writes the escape character as #x1B in XML.
  return value.includes("\x1b") || value.includes("\r") || value.includes("#x1B")
    ? value.replace(/(?:\x1b|#x1B)\[[\d;]*[A-Za-z]|\r(?=\n)/g, "")
    : value;
}

/** With forward slashes, and from `root` where it is under it. */
export function relativeTo(root: string, path: string): string {
  const plain = (path.includes("\\") ? path.replaceAll("\\", "/") : path).replace("file://", "");
  return root && plain.startsWith(root) && plain[root.length] === "/" ? plain.slice(root.length + 1) : plain;
}

/** Thrown by a reader for input that is not of its format, and caught by `readTestRun`. */
export class BadReport extends Error {
  constructor(
    message: string,
    readonly place: { readonly path?: (string | number)[]; readonly line?: number; readonly column?: number } = {},
  ) {
    super(message);
  }
}
