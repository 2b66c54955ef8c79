// The fast path: valid JSON costs `JSON.parse`, a walk for its depth and a search for two escapes.
import type { Note } from "./mend/source.js";

/** The value of valid JSON, or undefined. */
export function parseValid(text: string): unknown {
  // A parse that fails is work lost, so the first and last characters are asked first.
  const trimmed = text.trim();
  const first = trimmed.charCodeAt(0);
  const last = trimmed.charCodeAt(trimmed.length - 1);
  if (first === 123 || first === 91 ? last !== first + 2 : !/^["\dtfn-]/.test(trimmed)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whether the text opens more containers in a row than the limit, which needs no parse to tell. */
export function startsTooDeep(text: string, maxDepth: number): boolean {
  if (text.length <= maxDepth) return false;
  for (let i = 0; i <= maxDepth; i++) if (text.charCodeAt(i) !== 91) return false;
  return true;
}

export function isTooDeep(value: unknown, textLength: number, maxDepth: number): boolean {
  if (textLength < 2 * (maxDepth + 1) || typeof value !== "object" || value === null) return false;
  // Recursion is the fastest walk. It goes a stretch at a time, so that no limit can overflow the stack.
  let level: object[] = [value];
  for (let room = maxDepth; level.length > 0; room -= STRETCH) {
    const below: object[] = [];
    for (const container of level) collectAtDepth(container, Math.min(room, STRETCH), below);
    if (room <= STRETCH) return below.length > 0;
    level = below;
  }
  return false;
}

const STRETCH = 1000;

function collectAtDepth(container: object, depth: number, found: object[]): void {
  if (depth === 0) found.push(container);
  else if (Array.isArray(container)) {
    for (let i = 0; i < container.length; i++) {
      const item: unknown = container[i];
      if (typeof item === "object" && item !== null) collectAtDepth(item, depth - 1, found);
    }
  } else {
    for (const key in container) {
      const item = (container as Record<string, unknown>)[key];
      if (typeof item === "object" && item !== null) collectAtDepth(item, depth - 1, found);
    }
  }
}

/** Each `\f` or `\b` before a letter, as in an unescaped `\frac` or `\begin`. */
export function suspectEscapes(text: string): Note[] {
  const notes: Note[] = [];
  for (let at = text.indexOf("\\"); at >= 0; at = text.indexOf("\\", at + 2)) {
    const sign = text.charCodeAt(at + 1);
    if ((sign === 98 || sign === 102) && /[a-zA-Z]/.test(text.charAt(at + 2)))
      notes.push({ code: "suspect-escape", at });
  }
  return notes;
}
