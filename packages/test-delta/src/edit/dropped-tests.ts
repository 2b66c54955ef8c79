// The tests that an edit deleted or skipped. A run that passes without them says less than the last one did.
import { splitId, type TestRun } from "../test-run.js";
import type { Change } from "./change.js";
import { codeLinesOf } from "./code-lines.js";
import type { Project } from "./project.js";

export interface Dropped {
  readonly deleted: readonly string[];
  readonly skipped: readonly string[];
}

/** Each starts a test, and its last group is the test's name. */
const DEFINITIONS: readonly RegExp[] = [
  /(?<![\w.$])x?(?:test|it|specify)(?:\.\w+)*\(\s*(["'`])((?:(?!\1)[^\\\n]|\\.){1,300})\1/g,
  /^[ \t]*(?:async )?def (test\w*)\(/gm,
  /^func (Test\w+)\(/gm,
  /#\[(?:\w+::)?test\][^{}]{0,200}?\bfn (\w+)/g,
  /@Test\b[^{}]{0,200}?\b(?:void|fun) (\w+)/g,
];
const SUITE =
  /(?<![\w.$])x?(?:describe|suite|context)(?:\.\w+)*\(\s*(["'`])((?:(?!\1)[^\\\n]|\\.){1,300})\1|^[ \t]*class (Test\w+)/gm;
const SKIPS = /skip|xfail|\.todo\b|\btodo:|\bx(?:it|test|describe)\(|#\[ignore|@(?:Disabled|Ignore)\b/i;
const SKIPS_OTHERS = /\.only\b|^pytestmark\b/;
/** How far from a mark its test may start: a decorator is above it, and `t.Skip()` below. */
const REACH = 3;

const namesIn = (text: string, patterns: readonly RegExp[]): string[] =>
  patterns.flatMap((pattern) => [...text.matchAll(pattern)].map((match) => match.findLast(Boolean) as string));

/** `previous` is the history's, where the whole command ran. */
export function droppedTests(
  changes: readonly Change[],
  run: TestRun,
  previous: TestRun | undefined,
  project: Project,
): Dropped {
  const code = (file: string, lines: readonly string[]): string => codeLinesOf(file, lines.join("\n")).join("\n");
  const added = new Set(changes.flatMap(({ file, added }) => namesIn(code(file, added), DEFINITIONS)));
  const stillIn = (file: string): string[] => namesIn(project.outline(file).lines.join("\n"), DEFINITIONS);
  const gone = changes.flatMap(({ file, oldFile, removed }) => {
    const names = namesIn(code(file, removed), DEFINITIONS).filter((name) => !added.has(name));
    const kept = names.length > 0 ? stillIn(file) : [];
    return names.filter((name) => !kept.includes(name)).map((name) => ({ file: oldFile, name }));
  });

  const present = new Set(run.tests.map(({ id }) => id));
  const passedBefore = new Set(previous?.tests.filter(({ outcome }) => outcome === "passed").map(({ id }) => id));
  const changed = new Set(changes.map(({ oldFile }) => oldFile));
  const fileOf = (id: string): string => project.locate(splitId(id).module) ?? "";
  // The last run may have been of other tests.
  const isStillWritten = (id: string): boolean =>
    project.outline(fileOf(id)).lines.some((line) =>
      line.includes(
        id
          .replace(/\[.*| #\d+$/s, "")
          .split(/::| > /)
          .at(-1) ?? "",
      ),
    );
  const withoutCase = (id: string): string => id.replace(/\[.*/s, "");
  const functions = new Set([...present].map(withoutCase));
  const hasOtherCases = (id: string): boolean => functions.has(withoutCase(id));
  const absent = [...passedBefore].filter(
    (id) => !present.has(id) && changed.has(fileOf(id)) && (hasOtherCases(id) || !isStillWritten(id)),
  );
  const untold = absent.filter((id) => !gone.some(({ name }) => id.includes(name)));

  const marked = changes.flatMap(({ file, line, added }) =>
    added.flatMap((text, i) => (SKIPS.test(text) ? namesNear(project.outline(file).lines, line - 1 + i) : [])),
  );
  const narrowed = new Set(
    changes.filter(({ added }) => added.some((text) => SKIPS_OTHERS.test(text))).map(({ file }) => file),
  );
  const skipping = new Set(
    changes.filter(({ added }) => added.some((text) => SKIPS.test(text))).map(({ file }) => file),
  );
  const skipsFromAfar = [...skipping].some((file) => file.endsWith("conftest.py"));
  const isNewlySkipped = (id: string): boolean =>
    (passedBefore.has(id) && (skipping.has(fileOf(id)) || skipsFromAfar)) ||
    narrowed.has(fileOf(id)) ||
    marked.some((name) => id.includes(name));
  return {
    deleted: [...gone.map(({ file, name }) => `${file} > ${name}`), ...untold],
    skipped: run.tests.filter(({ id, outcome }) => outcome === "skipped" && isNewlySkipped(id)).map(({ id }) => id),
  };
}

/** The test or suite that starts nearest to a line. */
function namesNear(lines: readonly string[], at: number): string[] {
  for (let distance = 0; distance <= REACH; distance++) {
    const names = [at + distance, at - distance].flatMap((each) =>
      namesIn(lines[each] ?? "", [...DEFINITIONS, SUITE, /\b(?:fn|void) (\w+)\(/g]),
    );
    if (names.length > 0) return names.slice(0, 1);
  }
  return [];
}
