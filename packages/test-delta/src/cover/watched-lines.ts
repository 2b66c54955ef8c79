// The lines whose running shows that a change took part in a test.
import { wordsIn } from "../edit/code-lines.js";
import type { Described } from "../edit/describe-change.js";
import type { Definition, Outline } from "../edit/outline.js";
import type { Project } from "../edit/project.js";
import type { Witnesses } from "./coverage.js";

/** No runner counts such a line by itself. */
const NO_STATEMENT = /^\s*(?:[\s()[\]{},;:]*|(?:\} *)?(?:else|try|finally|default) *[:{]?)$/;
const MOST_USES = 50;

export function witnessesOf({ change, definitions, defined, defines }: Described, project: Project): Witnesses {
  const { kind, file, line, added, removed } = change;
  const outline = project.outline(file);
  const isStatement = (at: number): boolean => !NO_STATEMENT.test(outline.lines[at - 1] ?? "");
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
  return { own, near: [...neighbours, ...usesOf(names, outline).filter((at) => !own.includes(at))] };
}

const CLASS = /^\s*(?:export )?class /;
const ASSIGNS =
  /^\s*(?:(?:export|const|let|var|static|readonly) )*([\w$]+)(?:: [^=]+| +[\w[\]*.]+)? +=(?![=>])(?! *(?:async|function|\([^)]*\)(?::[^=]+)? =>))/;

/** A constant is made once, as its file loads, and acts wherever it is used. */
function constantsAt(lines: readonly number[], { lines: text, owners }: Outline): string[] {
  return lines.flatMap((at) => {
    const owner = owners[at - 1] as Definition;
    const start = text[owner.line - 1] ?? "";
    if (owner.name === "" || CLASS.test(start)) return (ASSIGNS.exec(text[at - 1] ?? "")?.[1] ?? owner.name) || [];
    return ASSIGNS.test(start) ? owner.name : [];
  });
}

function usesOf(names: ReadonlySet<string>, { lines }: Outline): number[] {
  if (names.size === 0) return [];
  const uses = lines.flatMap((line, i) => (wordsIn(line).some((word) => names.has(word)) ? i + 1 : []));
  return uses.length > MOST_USES ? [] : uses;
}
