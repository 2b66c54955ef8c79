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

export function countOf(value: unknown): number {
  return typeof value === "number" ? value : 0;
}
