import type { Element } from "./tree.js";

/** Such as `div#reply.message`. */
export function anchorOf({ name, attribs: { id, class: names = "" } }: Element): string {
  const plain = (word: string): boolean => /^[\p{L}_][\p{L}\d_-]{0,60}$/u.test(word);
  return [
    name.slice(0, 60),
    ...(id && plain(id) ? [`#${id}`] : []),
    ...names
      .split(/\s+/)
      .filter(plain)
      .slice(0, 3)
      .map((each) => `.${each}`),
  ].join("");
}
