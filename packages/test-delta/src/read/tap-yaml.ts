const KEY = /^(\w+):(?: (.*))?$/;
/** Their quotes tell a string from a number, so they are kept. */
const COMPARED = /^(?:expected|actual|wanted|found)$/;

/**
 * The outermost keys of a YAML block, each with its text. A YAML parser will not do: runners put the output of
 * `util.inspect` there, which is often no YAML.
 */
export function entriesOf(block: readonly string[]): Map<string, string> {
  const entries = new Map<string, { head: string; body: string[] }>();
  let body: string[] = [];
  for (const line of dedent(block.at(-1)?.trim() === "..." ? block.slice(0, -1) : block)) {
    const [, key, head = ""] = KEY.exec(line) ?? [];
    if (key === undefined) body.push(line);
    else {
      body = [];
      entries.set(key, { head: /^[|>][-+]?$/.test(head) ? "" : head, body });
    }
  }
  return new Map([...entries].map(([key, each]) => [key, textOf(key, each.head, each.body)]));
}

function textOf(key: string, head: string, body: readonly string[]): string {
  const text = [COMPARED.test(key) ? head : head.replace(/^(["'`])(.*)\1$/, "$2"), ...dedent(body)].join("\n").trim();
  // Vitest lets a quoted text run over several lines.
  const isQuoted = body.length > 0 && text.startsWith('"') && head.startsWith('"') && text.endsWith('"');
  return isQuoted ? text.slice(1, -1).replaceAll('\\"', '"') : text;
}

function dedent(lines: readonly string[]): string[] {
  const indent = Math.max(0, lines.find((line) => line.trim())?.search(/\S/) ?? 0);
  return lines.map((line) => line.slice(Math.min(indent, line.length - line.trimStart().length)));
}
