// Which functions gave the values that a failing statement used.
import type { Frame } from "../test-run.js";

const BUILT_IN = new Set(
  (
    "assert not and or in is if else for return lambda with as raise yield from await self cls None True False def " +
    "list dict set frozenset tuple sorted reversed len sum min max abs all any range zip map filter next iter str int float bool type round enumerate " +
    "isinstance issubclass hasattr getattr repr print super raises approx warns pytest items keys values get append add join format copy expect"
  ).split(" "),
);
const NAME = /(?<![\w'"])([A-Za-z_]\w*)(\s*\(|\.|=(?!=))?/g;
const LOOK_BACK = 40;

/** The functions that the statement calls or passes on, then those that its variables were assigned from. */
export function valueSourcesOf({ code = "", before = "" }: Frame): string[] {
  const sources = new Set<string>();
  const variables = new Set<string>();
  function read(statement: string): void {
    for (const { 1: name = "", 2: after, index } of statement.matchAll(NAME)) {
      if (BUILT_IN.has(name) || after === "=" || /^assert/i.test(name)) continue;
      const member = statement[index - 1] === ".";
      if (!member) variables.add(name);
      // A class is how a test builds its input, seldom what it tests.
      if (after !== "." && (after || (member && name.length > 3)) && !/^[A-Z]/.test(name)) sources.add(name);
    }
  }
  read(code);
  const lines = before.slice(-3000).split("\n").slice(-LOOK_BACK);
  for (let i = lines.length - 1; i >= 0; i--) {
    const line = lines[i] as string;
    const equals = line.indexOf(" = ");
    if (equals < 0 || !line.startsWith(" ")) continue;
    const assigned = (line.slice(0, equals).match(/\w+/g) ?? []).filter((name) => variables.delete(name));
    // An alias is no function of its own.
    for (const name of assigned) sources.delete(name);
    if (assigned.length > 0) read(line.slice(equals + 3) + (line.endsWith("(") ? (lines[i + 1] ?? "") : ""));
  }
  return [...sources];
}
