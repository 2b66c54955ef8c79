// The Test Anything Protocol, as a tree of test points.
export interface Point {
  readonly name: string;
  /** Undefined when the text ends inside its subtests. */
  readonly ok: boolean | undefined;
  readonly directive: "skip" | "todo" | undefined;
  readonly children: readonly Point[];
  /** The comments since the point before it. */
  readonly comments: readonly string[];
  /** Its YAML block, or else the lines that follow it. */
  readonly detail: string[];
}

export interface Tap {
  readonly points: readonly Point[];
  /** The comments after the last point. */
  readonly comments: readonly string[];
  readonly gaps: readonly string[];
}

/** The points of one test, or of the whole text. */
interface Level {
  readonly points: Point[];
  readonly indent: number;
  comments: string[];
  /** What each plan counts. Texts that were joined have a plan each. */
  readonly plans: number[];
  readonly numbers: number[];
  /** From `# Subtest:`, for the point that comes next. */
  announced?: string;
}

const POINT = /^(not )?ok(?:$| (?:(\d+)(?: |$))?(?:- )?(.*))/;
const DIRECTIVE = /(?:^|\s)#\s*(skip|todo)/i;
const PLAN = /^1\.\.(\d+)/;
const SUBTEST = /^# Subtest:? ?(.*)/;
/** Vitest writes a suite's point first, and then its subtests in braces. */
const OPENS_BRACES = / # (?:time=\S{1,30}|SKIP|TODO) \{$/;
const SUBTEST_INDENT = 4;
const MAX_DEPTH = 200;

export function readTap(text: string): Tap {
  const top: Level = levelAt(0);
  const levels = [top];
  const gaps = new Set<string>();
  /** By indent, the points whose braces are open. */
  const heading = new Map<number, Point>();
  let last: Point | undefined;
  let yamlIndent = -1;

  /** Opens or closes levels to reach an indent, and gives the points of the one closed last. */
  function moveTo(indent: number): { level: Level; children: Point[] } {
    let children: Point[] = [];
    while ((levels.at(-1) as Level).indent > indent) {
      const closed = levels.pop() as Level;
      if (children.length > 0) closed.points.push(unclosed(closed, children));
      for (const gap of planGaps(closed)) gaps.add(gap);
      children = closed.points;
    }
    for (let at = (levels.at(-1) as Level).indent; at < indent; at += SUBTEST_INDENT)
      levels.push(levelAt(at + SUBTEST_INDENT));
    return { level: levels.at(-1) as Level, children };
  }

  for (const whole of text.split(/\r?\n/)) {
    const line = whole.trim();
    const indent = whole.length - whole.trimStart().length;
    const canBeTap = indent % SUBTEST_INDENT === 0 && indent <= MAX_DEPTH * SUBTEST_INDENT;
    // A block that lacks its end ends where the indent does.
    if (yamlIndent >= 0 && (line === "" || indent >= yamlIndent)) {
      if (line === "..." && indent === yamlIndent) yamlIndent = -1;
      else last?.detail.push(whole);
      if (yamlIndent < 0) last = undefined;
      continue;
    }
    yamlIndent = line === "---" && last?.detail.length === 0 && indent > 0 ? indent : -1;
    const point = canBeTap ? POINT.exec(line) : null;
    if (line === "}" && canBeTap && heading.has(indent)) {
      const { level, children } = moveTo(indent);
      level.points.push({ ...(heading.get(indent) as Point), children });
      heading.delete(indent);
    } else if (point) {
      const { level, children } = moveTo(indent);
      last = pointOf(point, level, children);
      level.numbers.push(Number(point[2] ?? level.numbers.length + 1));
      if (OPENS_BRACES.test(line)) heading.set(indent, last);
      else level.points.push(last);
      level.comments = [];
      level.announced = undefined;
    } else if (/^bail out!/i.test(line)) gaps.add("The runner bailed out.");
    else if (canBeTap && (PLAN.test(line) || SUBTEST.test(line))) {
      const { level, children } = moveTo(indent);
      if (children.length > 0) level.points.push(unclosed(level, children));
      if (PLAN.test(line)) level.plans.push(Number(PLAN.exec(line)?.[1]));
      else level.announced = SUBTEST.exec(line)?.[1];
      last = undefined;
    } else {
      if (line.startsWith("#")) (levels.at(-1) as Level).comments.push(line.replace(/^# ?/, ""));
      if (last && (line || last.detail.length > 0)) last.detail.push(whole);
    }
  }
  const { children } = moveTo(0);
  if (children.length > 0) top.points.push(unclosed(top, children));
  if (top.plans.length === 0) gaps.add("The TAP has no plan (1..N), so it may be cut off.");
  for (const gap of planGaps(top)) gaps.add(gap);
  return { points: top.points, comments: top.comments, gaps: [...gaps].slice(0, 3) };
}

function pointOf([, not, , rest = ""]: RegExpExecArray, { comments }: Level, children: readonly Point[]): Point {
  const directive = DIRECTIVE.exec(rest);
  return {
    name:
      rest
        .slice(0, directive?.index)
        .split(" # time=", 1)[0]
        ?.replace(/\\([\\#])/g, "$1")
        .trim() ?? "",
    ok: not === undefined,
    directive: directive?.[1]?.toLowerCase() as Point["directive"],
    children,
    comments,
    detail: [],
  };
}

function unclosed({ announced = "" }: Level, children: readonly Point[]): Point {
  return { name: announced, ok: undefined, directive: undefined, children, comments: [], detail: [] };
}

function levelAt(indent: number): Level {
  return { points: [], indent, comments: [], plans: [], numbers: [] };
}

/** The points of a plan may come in any order, but each must come. */
function planGaps({ plans, points, numbers }: Level): string[] {
  const planned = plans.reduce((sum, count) => sum + count, 0);
  if (plans.length === 0) return [];
  if (planned !== points.length) return [`The TAP plans ${planned} tests, and has ${points.length}.`];
  let from = 0;
  for (const count of plans) {
    const own = new Set(numbers.slice(from, from + count));
    const lacking = Array.from({ length: count }, (_, i) => i + 1).find((number) => !own.has(number));
    // Some runners count on through their suites.
    const countsOn =
      own.size === count && numbers.slice(from, from + count).every((number, i) => number === (numbers[from] ?? 0) + i);
    if (lacking !== undefined && !(countsOn && from > 0))
      return [`The TAP plans ${count} tests, and has none with the number ${lacking}.`];
    from += count;
  }
  return [];
}
