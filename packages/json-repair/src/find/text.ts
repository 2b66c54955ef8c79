// Small questions about a place in a reply.
import { kindOf } from "../repair/characters.js";

const ONLY_SPACE = /\s*/y;

export function skipSpace(text: string, from: number): number {
  ONLY_SPACE.lastIndex = from;
  ONLY_SPACE.test(text);
  return ONLY_SPACE.lastIndex;
}

export function startsContainer(text: string, at: number): boolean {
  const kind = kindOf(text.charCodeAt(at));
  return kind === "{" || kind === "[";
}

/** The match of a sticky pattern just there, or of a global one from there on. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}
