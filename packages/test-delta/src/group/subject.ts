// What a failing test is about, as far as its name tells.
import type { Member } from "./examine.js";

/** Its suite or, without one, its file. In Go, whose package is the only suite, the test that it is a subtest of. */
export function subjectOf({ test: { id, module, titles }, frame }: Member): string {
  if (titles && frame?.file.endsWith(".go")) return `${module}\0${titles[0]}`;
  // A title may hold anything, also what parts an id.
  if (titles && titles.length > 1) return [module, ...titles.slice(0, -1)].join("\0");
  const plain = withoutCase(id);
  return (
    plain.slice(0, Math.max(0, plain.lastIndexOf("::"), plain.lastIndexOf(" > "))) || ((titles && frame?.file) ?? "")
  );
}

/** Without pytest's `[parameters]`. */
export function withoutCase(id: string): string {
  return id.replace(/\[.*/s, "");
}
