// A variant's prompt, with a document in it.
import { quote } from "@kit/core";

const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;
const NAMES = ["input", "schema"];
const UNFILLED = new RegExp(String.raw`\{\{\s*(?:${NAMES.join("|")})\s*\}\}`, "i");

/** Why this text can be no part of a prompt. */
export function faultOfTemplate(template: string): string | undefined {
  const unknown = [...template.matchAll(PLACEHOLDER)].find(([, name = ""]) => !NAMES.includes(name.toLowerCase()));
  return unknown && `There is no placeholder ${quote(unknown[0])}. A prompt takes {{input}} and {{schema}}.`;
}

export function takesInput(template: string): boolean {
  return [...template.matchAll(PLACEHOLDER)].some(([, name = ""]) => name.toLowerCase() === "input");
}

/** In one pass, so a placeholder in a document stays text. */
export function fill(template: string, input: string, schema: unknown): string {
  return template.replace(PLACEHOLDER, (_, name: string) =>
    name.toLowerCase() === "input" ? input : JSON.stringify(schema),
  );
}

/** The file stands where the first `{{input}}` does or, with none, before the text. */
export function fillWithFile<File>(template: string, file: File, schema: unknown): (string | File)[] {
  const at = [...template.matchAll(PLACEHOLDER)].find(([slot]) => takesInput(slot))?.index ?? 0;
  const [before, after] = [template.slice(0, at), template.slice(at)].map((part) => fill(part, "", schema).trim());
  return [before, file, after].flatMap((part) => part || []);
}

/** The paths, within a value of the file, at which a placeholder would be sent as it is. Unquoted, YAML reads it as a key. */
export function unfilledIn(value: unknown, path: readonly string[]): (readonly string[])[] {
  if (typeof value === "string") return UNFILLED.test(value) ? [path] : [];
  return Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([key, part]) =>
    UNFILLED.test(`{${key}}`) ? [path] : unfilledIn(part, [...path, key]),
  );
}

/** So that a file asks the same, and is not paid for again, however it was saved. */
export function asTyped(text: string): string {
  return text.replace(/\r\n?/g, "\n").trim();
}
