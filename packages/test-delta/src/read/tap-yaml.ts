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
  for (const line of dedent(block)) {
    const [, key, head = ""] = KEY.exec(line) ?? [];
    if (key === undefined) body.push(line);
    else {
      body = [];
      entries.set(key, { head: /^[|>][-+]?$/.test(head) ? "" : head, body });
    }
  }
  const unquoted = (key: string, head: string): string =>
    COMPARED.test(key) ? head : head.replace(/^(["'`])(.*)\1$/, "$2");
  return new Map(
    [...entries].map(([key, each]) => [key, [unquoted(key, each.head), ...dedent(each.body)].join("\n").trim()]),
  );
}

function dedent(lines: readonly string[]): string[] {
  const indent = Math.max(0, lines.find((line) => line.trim())?.search(/\S/) ?? 0);
  return lines.map((line) => line.slice(Math.min(indent, line.length - line.trimStart().length)));
}
