// A variant's prompt, with a document in it.
import { quote } from "@kit/core";

const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;
const NAMES = ["input", "schema"];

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

/** So that a file asks the same, and is not paid for again, however it was saved. */
export function asTyped(text: string): string {
  return text.replace(/\r\n?/g, "\n").trim();
}
