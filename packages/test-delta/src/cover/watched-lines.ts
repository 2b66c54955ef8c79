// The lines whose running shows that a change took part in a test.
import { append } from "../append.js";
import { languageOf, wordsIn } from "../edit/code-lines.js";
import type { Described } from "../edit/describe-change.js";
import type { Definition, Outline } from "../edit/outline.js";
import { type Project, remembered } from "../edit/project.js";
import type { Witnesses } from "./coverage.js";

/** No runner counts such a line by itself. */
const NO_STATEMENT = /^(?:[\s()[\]{},;:]*|(?:\} ?)?(?:else|try|finally|default) ?[:{]?)$/;
const MOST_USES = 50;

const LONGEST_START = 200;

const startOf = (line = ""): string => line.trim().slice(0, LONGEST_START);

export function witnessesOf(changes: readonly Described[], project: Project): Witnesses[] {
  const usesIn = remembered((file) => linesByWord(project.outline(file)));
  return changes.map((described) => {
    const { file } = described.change;
    return languageOf(file) ? witnessesIn(project.outline(file), described, usesIn(file)) : { own: [], near: [] };
  });
}

function witnessesIn(
  outline: Outline,
  { change, definitions, defined, defines }: Described,
  uses: ReadonlyMap<string, readonly number[]>,
): Witnesses {
  const { kind, line, added, removed } = change;
  const isStatement = (at: number): boolean => !NO_STATEMENT.test(startOf(outline.lines[at - 1]));
  const own = added.map((_, i) => line + i).filter(isStatement);
  if (kind !== "lines") return { own, near: [] };
  const nearest = (from: number, step: number): number[] => {
    let at = from;
    while (at >= 1 && at <= outline.lines.length && !isStatement(at)) at += step;
    return definitions.includes(outline.owners[at - 1] as Definition) ? [at] : [];
  };
  // Where a branch was taken out, the test runs the lines around it, and none of the change's own.
  const neighbours =
    own.length === 0 || removed.length > added.length
      ? [...nearest(line - 1, -1), ...nearest(line + added.length, 1)]
      : [];
  const deleted = [...defined].filter((name) => !defines.has(name));
  const names = new Set([...constantsAt(own, outline), ...deleted]);
  const used = [...names].map((name) => uses.get(name) ?? []).filter((lines) => lines.length <= MOST_USES);
  return { own, near: [...neighbours, ...used.flat().filter((at) => at < line || at >= line + added.length)] };
}

const CLASS = /^\s*(?:export )?class /;
const ASSIGNS =
  /^\s*(?:(?:export|const|let|var|static|readonly) )*([\w$]+)(?:: [^=]+| +[\w[\]*.]+)? +=(?![=>])(?! *(?:async|function|\([^)]*\)(?::[^=]+)? =>))/;

/** A constant is made once, as its file loads, and acts wherever it is used. */
function constantsAt(lines: readonly number[], { lines: text, owners }: Outline): string[] {
  return lines.flatMap((at) => {
    const owner = owners[at - 1] as Definition;
    const start = startOf(text[owner.line - 1]);
    if (owner.name === "" || CLASS.test(start)) return (ASSIGNS.exec(startOf(text[at - 1]))?.[1] ?? owner.name) || [];
    return ASSIGNS.test(start) ? owner.name : [];
  });
}

function linesByWord({ lines }: Outline): Map<string, number[]> {
  const uses = new Map<string, number[]>();
  for (const [i, line] of lines.entries()) for (const word of new Set(wordsIn(line))) append(uses, word, i + 1);
  return uses;
}
