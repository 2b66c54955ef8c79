// Finds quoted code by its tokens, so that spaces, line breaks and comments do not matter and half a name is no match.

export interface LineRange {
  readonly line: number;
  readonly endLine: number;
}

export interface Tokens {
  readonly texts: readonly string[];
  readonly lines: readonly number[];
}

const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.){0,5000}"|'(?:[^'\\\n]|\\.){1,8}'|\.\.\.|[\p{L}\d_]+|\S|\n/gu;
/** A longer excerpt is not looked for, and `...` stands for no more. */
const MOST_TOKENS = 400;

export function tokensOf(code: string, firstLine: number): Tokens {
  const texts: string[] = [];
  const lines: number[] = [];
  let line = firstLine;
  for (const [token] of code.matchAll(TOKEN)) {
    if (token === "\n" || token.startsWith("/*")) line += token.split("\n").length - 1;
    else if (!token.startsWith("//") && token !== "\\") {
      texts.push(token === "…" ? "..." : token);
      lines.push(line);
    }
  }
  return { texts, lines };
}

/** Every place that has the excerpt. `...` in it stands for any tokens within one statement. */
export function findExcerpt(excerpt: string, { texts, lines }: Tokens): LineRange[] {
  const bare = excerpt.replace(/^[ \t]*(?:\d+:(?: >>>)?|>>>)/gm, "").replaceAll("`", "");
  const wanted = [...tokensOf(bare, 1).texts];
  while (wanted.at(-1) === "..." || wanted.at(-1) === ";") wanted.pop();
  wanted.splice(
    0,
    Math.max(
      0,
      wanted.findIndex((token) => token !== "..."),
    ),
  );
  if (wanted.length === 0 || wanted.length > MOST_TOKENS) return [];

  /** The index past a match that starts at `from`. On a mismatch, the last `...` takes one more token. */
  function matchAt(from: number): number | undefined {
    let [at, next] = [from, 0];
    let gap: { at: number; next: number } | undefined;
    while (next < wanted.length) {
      if (wanted[next] === "...") gap = { at, next: ++next };
      else if (wanted[next] === texts[at]) [at, next] = [at + 1, next + 1];
      else if (gap && gap.at < Math.min(texts.length, from + MOST_TOKENS) && texts[gap.at] !== ";")
        [at, next] = [++gap.at, gap.next];
      else return undefined;
    }
    return at;
  }

  const places: LineRange[] = [];
  for (let from = texts.indexOf(wanted[0] as string); from >= 0; from = texts.indexOf(wanted[0] as string, from + 1)) {
    const end = matchAt(from);
    if (end !== undefined) places.push({ line: lines[from] as number, endLine: lines[end - 1] as number });
  }
  return places;
}
