// Each failure gives a few clues, and failures that share a clue are one group.
//  1. A crash in the project's own code points at the innermost function there.
//  2. A message that names something, such as a missing attribute, points at that name.
//  3. A failed assertion, or a crash on a missing value, points at the function that gave the value.
import { compareText, isFailing, type TestCase, type TestRun } from "../test-run.js";
import { localFrames, ownFrames, siteOf } from "./frames.js";
import { patternOf } from "./pattern.js";
import { suspectsOf } from "./suspects.js";

export interface FailureGroup {
  /** Its most common exception and message, without the parts that vary. */
  readonly pattern: string;
  readonly count: number;
  readonly testIds: string[];
  /** Up to three ids, as unlike each other as possible. The first is typical. */
  readonly examples: string[];
  readonly affectedModules: string[];
}

export interface Member {
  readonly test: TestCase;
  readonly pattern: string;
  /** Where it failed, as `file:line`. */
  readonly site: string;
  /** Whether that is in the project's own code. */
  readonly crashed: boolean;
}

export interface Cause {
  readonly members: readonly Member[];
  readonly examples: readonly Member[];
}

const ASSERTION = /Assert|Expectation|Comparison|^Failed:|^Error: expect\(|^assert |^expect/;
const MISSING_VALUE = /NoneType|\bundefined\b|\bnull\b|NullPointer|nil pointer/;
const MISSING_NAME =
  /(?:has no attribute|No module named|cannot import name|Cannot find module|keyword argument|fixture) '([^']+)'|'?([\w.$]+)'? is not (?:defined|a function)|(\w+)\(\) (?:missing|takes)/;
/** These say the same whatever the bug. */
const COMMONPLACE = /^(?:Type|Key|Index|Attribute|ZeroDivision|Range|UnboundLocal)Error|NullPointer|OutOfBounds/;

/** One group per root cause, largest first. The order of the tests does not matter. */
export function groupFailures(run: TestRun): FailureGroup[] {
  return findCauses(run).map(describeCause);
}

export function describeCause({ members, examples }: Cause): FailureGroup {
  return {
    pattern: examples[0]?.pattern ?? "",
    count: members.length,
    testIds: members.map(({ test }) => test.id),
    examples: examples.map(({ test }) => test.id),
    affectedModules: [...new Set(members.flatMap(({ test }) => test.module ?? []))].sort(),
  };
}

export function findCauses(run: TestRun): Cause[] {
  const failures = run.tests
    .filter(isFailing)
    .sort((a, b) => compareText(a.id, b.id))
    .map(examine);
  const crashedIn = new Set(failures.map(({ inner }) => inner));
  const suspected = new Map<string, number>();
  for (const { suspects } of failures) for (const name of suspects) suspected.set(name, (suspected.get(name) ?? 0) + 1);

  const parents = failures.map((_, i) => i);
  function rootOf(index: number): number {
    let at = index;
    for (let parent = parents[at] as number; parent !== at; parent = parents[at] as number) {
      parents[at] = parents[parent] as number;
      at = parent;
    }
    return at;
  }
  const firstWith = new Map<string, number>();
  for (const [i, failure] of failures.entries()) {
    for (const clue of cluesOf(failure, crashedIn, suspected)) {
      const first = firstWith.get(clue);
      if (first === undefined) firstWith.set(clue, i);
      else parents[rootOf(i)] = rootOf(first);
    }
  }
  const groups = new Map<number, Member[]>();
  for (const [i, failure] of failures.entries()) {
    const members = groups.get(rootOf(i));
    if (members) members.push(failure);
    else groups.set(rootOf(i), [failure]);
  }
  return [...groups.values()]
    .sort((a, b) => b.length - a.length)
    .map((members) => ({ members, examples: examplesOf(members) }));
}

interface Examined extends Member {
  /** The innermost function of the project, and its file. */
  readonly inner: string | undefined;
  readonly file: string;
  readonly assertion: boolean;
  readonly missingValue: boolean;
  readonly suspects: readonly string[];
}

function examine(test: TestCase): Examined {
  const pattern = patternOf(test.failure);
  const own = ownFrames(test).at(-1);
  const site = own ?? siteOf(test);
  const missingValue = MISSING_VALUE.test(pattern);
  const frames = own ? (missingValue ? [own] : []) : localFrames(test).slice(-3);
  const helpers = own ? [] : frames.map((frame) => frame.function);
  const suspects = [...new Set(frames.flatMap(suspectsOf))].filter((name) => !helpers.includes(name));
  const inner = own?.function && !own.function.includes("<") ? own.function : undefined;
  return {
    test,
    pattern,
    site: site ? `${site.file}:${site.line}` : "",
    file: site?.file ?? "",
    crashed: !!own,
    inner,
    assertion: ASSERTION.test(pattern),
    missingValue,
    suspects,
  };
}

function cluesOf(
  failure: Examined,
  crashedIn: ReadonlySet<string | undefined>,
  suspected: ReadonlyMap<string, number>,
): string[] {
  const { test, pattern, site, file, crashed, inner, assertion, missingValue, suspects } = failure;
  const clues: string[] = [];
  // A name as common as `run` or `__init__` is one function only within its file.
  if (crashed) clues.push(inner ? `in ${file} ${inner}` : `at ${site}`);
  else if (site && (!assertion || test.outcome === "error")) clues.push(`at ${site} ${pattern}`);
  if (inner && suspected.has(inner)) clues.push(`from ${inner}`);

  const named = assertion || missingValue ? null : MISSING_NAME.exec(pattern);
  if (named) clues.push(`name ${named[1] ?? named[2] ?? named[3]}`);
  else if (!assertion && !COMMONPLACE.test(pattern) && (pattern.split(" ").length > 3 || !crashed))
    clues.push(`says ${pattern}`);

  const title = test.id.slice(test.id.search(/::| > /) + 1).toLowerCase();
  const score = (name: string): number =>
    (crashedIn.has(name) ? 2000 : 0) +
    (title.includes(name.toLowerCase()) ? 1000 : 0) +
    Math.min(999, suspected.get(name) ?? 0);
  const suspect = suspects.reduce<string | undefined>(
    (best, name) => (best === undefined || score(name) > score(best) ? name : best),
    undefined,
  );
  if (suspect && !named) clues.push(`from ${suspect}`);
  if (missingValue && !crashed && !assertion) clues.push(`says ${pattern}`);
  // Without source to read, the tests of one suite are taken to be about one function.
  if (clues.length === 0) clues.push(`suite ${suiteOf(test.id)} ${assertion && site ? "" : pattern}`);
  // The cases of one test that fail on one line.
  if (!crashed && site) clues.push(`case ${site} ${test.id.replace(/\[.*/s, "").split("::").at(-1)}`);
  return clues;
}

function suiteOf(id: string): string {
  const plain = id.replace(/\[.*/s, "");
  return plain.slice(0, Math.max(0, plain.lastIndexOf("::"), plain.lastIndexOf(" > ")));
}

/** First the commonest kind of failure, a crash if there is one; then each time the one least like those taken. */
function examplesOf(members: readonly Member[]): Member[] {
  if (members.length === 1) return [...members];
  const counts = new Map<string, number>();
  for (const { pattern, site } of members) counts.set(pattern + site, (counts.get(pattern + site) ?? 0) + 1);
  const best = (score: (member: Member) => number): Member =>
    members.map((member) => ({ member, score: score(member) })).reduce((a, b) => (b.score > a.score ? b : a)).member;
  const examples = [
    best(({ pattern, site, crashed }) => (counts.get(pattern + site) ?? 0) + (crashed ? members.length : 0)),
  ];
  while (examples.length < Math.min(3, members.length))
    examples.push(best((member) => Math.min(...examples.map((example) => unlikeness(member, example)))));
  return examples;
}

/** 0 for the same test; over 2 for another message or place. */
export function unlikeness(a: Member, b: Member): number {
  if (a === b) return 0;
  return (
    1 +
    Number(a.test.module !== b.test.module) +
    (a.site === b.site ? 0 : 2) +
    (a.pattern === b.pattern ? 0 : 2) +
    (a.test.failure?.type === b.test.failure?.type ? 0 : 2)
  );
}
