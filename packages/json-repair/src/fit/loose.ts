// Spellings that count as the same.

/** Full-width letters, digits and signs as their ASCII forms. */
export function narrow(text: string): string {
  return text.replace(/[\uff01-\uff5e\uffe0-\uffe6\u3000]/g, (wide) => wide.normalize("NFKC"));
}

/** Without the quotes, emphasis and full stop around it. */
export function bare(text: string): string {
  const start = text.search(/[^\s*_`"'“”]/);
  if (start < 0) return "";
  // The star of `A*` closes no emphasis.
  const around = text.slice(0, start).includes("*") ? /[\s*_`"'“”.。]/ : /[\s_`"'“”.。]/;
  let end = text.length;
  while (end > start && around.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

/** Case, spaces, `_` and `-` between letters do not count. `C++`, `A-` and `1-2` keep their signs. */
export function looseWord(text: string): string {
  return bare(narrow(text))
    .toLowerCase()
    .replace(/(?<=[\p{L}\d])(?:[\s_-]|\\_){1,9}(?=\p{L})|(?<=\p{L})(?:[\s_-]|\\_){1,9}(?=\d)/gu, "");
}

export function looseKey(key: string): string {
  return looseWord(key.replace(/:$/, ""));
}
