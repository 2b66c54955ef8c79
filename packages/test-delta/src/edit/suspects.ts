// How strongly each failure points at each change.
import { isFailing, type TestCase, type TestRun } from "../test-run.js";
import type { Change } from "./change.js";
import { namesIn, wordsIn } from "./code-lines.js";
import type { Described } from "./describe-change.js";
import { likenessAmong, type Rarity } from "./likeness.js";
import type { Definition } from "./outline.js";
import { type Place, type PlacedTest, placeTest } from "./place-test.js";
import { type Project, remembered, stemOf } from "./project.js";
import { type Link, type Reach, reachAmong } from "./reach.js";

export interface Suspicion extends PlacedTest {
  /** By change. 0 where nothing points at it. */
  readonly scores: readonly number[];
}

/** What each sign adds to a score. Those that lead through other definitions are less by the chance of each step. */
const WEIGHT = {
  failedOnIt: 8,
  newNameInMessage: 6,
  oldNameInMessage: 2,
  calledThroughIt: 2,
  fromFailingLine: 1,
  fromCrashedFunction: 1,
  fromTest: 1,
  fromTitle: 1,
  likeness: 1,
  frameInItsFile: 0.2,
  imported: 0.01,
} as const;
/** What is left of the score of a change in a file that the test is not seen to import. */
const UNIMPORTED = 0.3;
/** A change that passing tests lead to with a mean chance of one in this many counts half. */
const ALIBI = 10;
/** A message says such words whatever went wrong. */
const COMMON_WORD =
  /^(?:.{1,2}|true|false|null|undefined|none|nil|not|and|return|function|expected|error|assert|object|string|value)$/i;

export function suspicionsOf(
  run: TestRun,
  changes: readonly Described[],
  project: Project,
  rarity: Rarity,
): Map<string, Suspicion> {
  const failing = run.tests.filter(isFailing);
  const placed = failing.map((test) => placeTest(test, project));
  const files = placed.flatMap(({ file, frames }) => [file ?? [], frames.map((frame) => frame.file)].flat());
  const reach = reachAmong([...new Set([...project.changedFiles, ...files])], project);
  const leads = leadsAmong(changes, reach, passingBeside(placed, project));
  const likenessOf = likenessAmong(rarity, changes);
  const titled = titleReader(reach);
  return new Map(
    failing.map((test, i) => {
      const signs = signsOf(test, placed[i] as PlacedTest, project, reach, titled);
      const likeness = likenessOf(test);
      const scores = changes.map((change, at) =>
        change.isInert ? 0 : scoreOf(signs, change, (from) => leads(from, at), likeness[at] as number),
      );
      return [test.id, { ...(placed[i] as PlacedTest), scores }];
    }),
  );
}

/** The other tests in the files of the failing ones. */
function passingBeside(placed: readonly PlacedTest[], project: Project): Definition[] {
  const failing = new Set(placed.map(({ definition }) => definition));
  return [...new Set(placed.flatMap(({ file }) => file ?? []))]
    .flatMap((file) => project.outline(file).definitions.slice(1))
    .filter((each) => /^(?:$|[Tt]est)/.test(each.name) && !failing.has(each));
}

/** How surely a definition leads to a change. That counts for less the more surely passing tests lead there too. */
function leadsAmong(
  changes: readonly Described[],
  reach: Reach,
  passing: readonly Definition[],
): (from: Definition, change: number) => number {
  const chancesFrom = reach.towards(changes.map(({ definitions }) => definitions));
  const usual = changes.map(() => 0);
  for (const test of passing)
    for (const [at, chance] of chancesFrom(test)) usual[at] = (usual[at] as number) + chance / passing.length;
  return (from, at) => (chancesFrom(from).get(at) ?? 0) / (1 + ALIBI * (usual[at] as number));
}

/** What one failure shows, whatever the change. */
interface Signs {
  readonly file: string;
  readonly frames: readonly Place[];
  readonly words: ReadonlySet<string>;
  readonly titleWords: ReadonlySet<string>;
  readonly imports: ReadonlySet<string>;
  readonly fromFailingLine: readonly Link[];
  readonly fromCrashedFunction: readonly Link[];
  readonly fromTest: readonly Link[];
  readonly fromTitle: readonly Link[];
}

function signsOf(test: TestCase, placed: PlacedTest, project: Project, reach: Reach, titled: TitleReader): Signs {
  const { file = "", definition, titles, frames } = placed;
  const words = wordsIn(test.failure?.message.split("\n", 1)[0] ?? "").filter((word) => !COMMON_WORD.test(word));
  const failingLines = frames.filter((frame, i) => i === frames.length - 1 || frame.file === file);
  const crashedIn = frames
    .filter((frame) => frame.file !== file)
    .flatMap((frame) => project.outline(frame.file).owners[frame.line - 1] ?? []);
  return {
    file,
    frames,
    words: new Set(words),
    titleWords: new Set(titles.flatMap(wordsIn)),
    imports: reach.importedBy(file),
    fromFailingLine: failingLines.flatMap((frame) =>
      namesIn(project.outline(frame.file).lines[frame.line - 1] ?? "").flatMap((name) =>
        reach.meaningsOf(name, frame.file),
      ),
    ),
    fromCrashedFunction: crashedIn.map((each, i): Link => [each, i === crashedIn.length - 1 ? 1 : 0.5]),
    fromTest: definition ? [[definition, 1]] : [],
    fromTitle: titles.flatMap((title) => titled(file)(title)),
  };
}

type TitleReader = (file: string) => (title: string) => Link[];

/** The definitions that a title names. `TestBigBytes` and `test_big_bytes` name `BigBytes` and `big_bytes`. */
function titleReader(reach: Reach): TitleReader {
  return remembered((file) =>
    remembered((title) => {
      const words = wordsIn(title).map((word) => word.replace(/^[Tt]est_?/, ""));
      // A word in a sentence may be a name by chance.
      const certainty = 1 / Math.sqrt(words.length);
      return words
        .flatMap((word) => reach.meaningsOf(`.${word}`, file))
        .map(([definition, chance]): Link => [definition, chance * certainty]);
    }),
  );
}

function scoreOf(
  signs: Signs,
  { change, brought, taken, defined, defines }: Described,
  leadsToIt: (from: Definition) => number,
  likeness: number,
): number {
  const { frames, words, file, imports } = signs;
  const through = (links: readonly Link[]): number =>
    links.reduce((best, [definition, chance]) => Math.max(best, chance * leadsToIt(definition)), 0);
  const innermost = frames.at(-1);
  const isInItsFile = frames.some((frame) => frame.file === change.file);
  const isImported = isInItsFile || imports.has(change.file) || imports.has(change.oldFile);
  const isGone = change.kind === "deleted" || change.kind === "renamed";
  const found = {
    failedOnIt: Number(innermost !== undefined && isOn(change, innermost)),
    newNameInMessage: Number(change.kind === "lines" && [...words].some((word) => brought.has(word))),
    oldNameInMessage: Number(
      [...words].some((word) => taken.has(word)) || (isGone && words.has(stemOf(change.oldFile))),
    ),
    calledThroughIt: Number(frames.some((frame) => isOn(change, frame))),
    fromFailingLine: through(signs.fromFailingLine),
    fromCrashedFunction: through(signs.fromCrashedFunction),
    likeness,
    fromTest: through(signs.fromTest),
    fromTitle: Math.max(
      through(signs.fromTitle),
      Number([...defines, ...defined].some((name) => signs.titleWords.has(name))) / 2,
    ),
    frameInItsFile: Number(isInItsFile && change.file !== file),
    imported: Number(isImported),
  };
  const sum = Object.entries(found).reduce(
    (total, [sign, share]) => total + share * WEIGHT[sign as keyof typeof found],
    0,
  );
  return isImported ? sum : sum * UNIMPORTED;
}

function isOn({ kind, file, line, added }: Change, place: Place): boolean {
  return kind === "lines" && place.file === file && place.line >= line && place.line < line + added.length;
}
