// JUnit XML has no standard: each runner names its tests, retries them and counts them in its own way.
import { printedPath, relativeTo } from "../paths.js";
import { isFailing, ownersOf, type TestCase, type TestRun } from "../test-run.js";
import { linkSubtests } from "./go-subtests.js";
import { MOCHA_HOOK } from "./hooks.js";
import { type Case, countedBy, isProblem, nodeId, OF_THE_SUITE, plainIdOf, totalsGaps } from "./junit-cases.js";
import { childAt, type Element } from "./xml.js";

type Naming = Pick<TestCase, "id" | "titles" | "outside"> & { readonly module: string };

interface Printed {
  readonly trace: string;
  readonly message: string;
  readonly type: string;
}

export interface JunitDialect {
  readonly detect: (report: Element, cases: readonly Case[]) => boolean;
  readonly name: (given: Case, root: string) => Naming;
  /** Takes the runner's own wrapping off a failure. */
  readonly tidy?: (printed: Printed, output: string) => Printed;
  /** Tells the cases that look passed and never came to an end. */
  readonly neverFinished?: (report: Element, cases: readonly Case[]) => (given: Case) => boolean;
  /** For what takes all the tests to see, such as retries. */
  readonly settle?: (tests: readonly TestCase[]) => TestRun;
  readonly totalsGaps?: (report: Element) => string[];
}

const plain: JunitDialect = {
  detect: () => true,
  name(given, root) {
    const id = plainIdOf(given, root);
    const module = id.split("::", 1)[0] as string;
    // jest-junit's words for a file that does not load.
    const outside = given.name === OF_THE_SUITE || given.classname === "Test suite failed to run" || undefined;
    return { id: given.name === OF_THE_SUITE ? module : id, module, titles: given.name.trim().split(" > "), outside };
  },
  // Older versions of nextest have a panic's text only in the output.
  tidy: (printed, output) =>
    !printed.trace.includes(" panicked at ") && output.includes(" panicked at ")
      ? { trace: output, message: "", type: "" }
      : printed,
};

const pytest: JunitDialect = {
  detect: (report, cases) =>
    report.attributes.name === "pytest tests" || (cases.length > 0 && cases.every(({ suite }) => suite === "pytest")),
  name({ classname, name, element }, root) {
    // Only `junit_family=xunit1` gives the file, which tells a dot or a capital in its path from a class.
    const file = relativeTo(root, element.attributes.file ?? "");
    const dotted = file.replace(/\.py$/, "").replaceAll("/", ".");
    const isOwnFile = file && `${classname || name}.`.startsWith(`${dotted}.`);
    const classes = classname.slice(dotted.length + 1).split(".");
    const id = isOwnFile ? [file, ...classes, classname && name].filter(Boolean).join("::") : nodeId(classname, name);
    return name ? { id, module: id.split("::", 1)[0] as string } : { id: "(interrupted)", module: "" };
  },
  neverFinished: () => (given) => given.name === "",
  // An attempt before the last is a case with nothing in it. A failed teardown is one more case after a failure.
  settle: (tests) => ({
    tests: withoutRetries(tests, (known, later) => (isFailing(known) && isFailing(later) ? known : later)),
    retriesShareIds: true,
  }),
  // It counts subtests as tests.
  totalsGaps: (report) => totalsGaps(report, (suite) => ({ failing: countedBy(suite).failing })),
};

/** gotestsum and go-junit-report. */
const go: JunitDialect = {
  detect: (_, cases) =>
    cases.some(
      ({ suites, element }) =>
        childAt(suites[0], "properties", "property")?.attributes.name === "go.version" ||
        /^=== RUN {3}Test/.test(childAt(element, "failure")?.text ?? ""),
    ),
  name(given, root) {
    const isPackage = given.name === "TestMain" || /^\[\w+ failed\]$/.test(given.name);
    if (isPackage) return { id: given.suite, module: given.suite, outside: true };
    return { ...plain.name(given, root), titles: given.name.split("/") };
  },
  // gotestsum lists the failed attempts first, whenever they ran.
  settle: (tests) => ({
    ...linkSubtests(
      withoutRetries(tests, (known, later) =>
        known.outcome === "passed" || later.outcome !== "passed" ? known : later,
      ),
    ),
    retriesShareIds: true,
  }),
  // Its `errors` are lines of the compiler, which a failed package also counts.
  totalsGaps: (report) =>
    totalsGaps(report, (suite) => {
      const { failures, errors } = suite.attributes;
      return { ...countedBy(suite), failing: Number(failures) || Number(errors) };
    }),
};

const nodeTest: JunitDialect = {
  detect: (report, cases) =>
    report.name === "testsuites" && cases.length > 0 && cases.every(({ classname }) => classname === "test"),
  name({ element, name, suites }, root) {
    if (childAt(element, "failure")?.text.includes("exitCode: ")) {
      const module = printedPath(root, name);
      return { id: module, module, outside: true };
    }
    const file = printedPath(root, element.attributes.file ?? "");
    const titles = [...suites.map(({ attributes }) => attributes.name ?? ""), name];
    return { id: [file, titles.join(" > ")].filter(Boolean).join("::"), module: file || (titles[0] as string), titles };
  },
  // The attribute has lost its line breaks, and the error is inside one of the runner's own.
  tidy({ trace, message }) {
    const cause = /^ {2}cause: (?!')/m.exec(trace);
    if (!cause) return { trace, message, type: "" };
    return { trace: trace.slice(cause.index + cause[0].length).replace(/^ {2}/gm, ""), message: "", type: "" };
  },
  // A test with subtests is written as a suite, and its own failure shows only in the closing comments.
  totalsGaps(report) {
    const closing = (word: string): number =>
      Number(
        report.children
          .find(({ text, name }) => name === "#comment" && text.startsWith(` ${word} `))
          ?.text.slice(word.length + 1),
      ) || 0;
    const failuresIn = (element: Element): number =>
      element.name === "testcase"
        ? Number(element.children.some(isProblem) && !childAt(element, "skipped"))
        : element.children.reduce((sum, child) => sum + failuresIn(child), 0);
    const unshown = closing("fail") + closing("cancelled") - failuresIn(report);
    if (unshown <= 0)
      return totalsGaps(report, (suite) => ({ tests: 0, failing: Math.min(1, countedBy(suite).failing) }));
    return [
      `node:test counts ${unshown} more failing than its XML shows: a test with subtests failed. Its TAP tells which.`,
    ];
  },
};

const playwright: JunitDialect = {
  detect: (report, cases) =>
    report.attributes.id !== undefined && cases.some(({ classname }) => /\.[cm]?[jt]sx?$/.test(classname)),
  name({ name, classname, suites }, root) {
    const project = suites.at(-1)?.attributes.hostname;
    const mark = project ? `[${project}] ` : "";
    const title = name.startsWith(mark) ? name.slice(mark.length) : name;
    const module = relativeTo(root, classname);
    return { id: `${module}::${mark}${title}`, module, titles: title.split(" › ") };
  },
  tidy: ({ trace, message }) => ({ trace, message: /^ *\w*Error: /m.test(trace) ? "" : message, type: "" }),
};

/** mocha-junit-reporter, whose class is the test's title, and Mocha's own `xunit`, whose class is the suite. */
const mocha: JunitDialect = {
  detect: (report, cases) =>
    report.attributes.name === "Mocha Tests" ||
    (cases.some(({ name, classname }) => name !== classname) && cases.every((given) => titleIn(given) !== undefined)),
  name(given, root) {
    const { element, name, classname, suites } = given;
    const title = titleIn(given);
    const suite = title === undefined ? classname : (title === name ? classname : name).slice(0, -title.length).trim();
    const outside = MOCHA_HOOK.test(title ?? name) || undefined;
    const titles = [suite, outside ? "" : (title ?? name)].filter(Boolean);
    const file = printedPath(root, element.attributes.file ?? suites.at(-1)?.attributes.file ?? "");
    const id = file ? [file, titles.join(" > ")].filter(Boolean).join("::") : titles.join("::") || name;
    return { id, module: file || suite || given.suite, titles, outside };
  },
  // The attribute has lost its line breaks.
  tidy: (printed) => (/^\w*Error\b/.test(printed.trace) ? { ...printed, message: "" } : printed),
  // A suite's count has its pending tests, which are left out, and only the whole report says how many those are.
  totalsGaps: (report) =>
    totalsGaps(report, (suite) => (suite === report ? countedBy(suite) : { failing: countedBy(suite).failing })),
};

/** The test's own title, where one of name and class is that and the other is the full title. */
function titleIn({ name, classname, suite }: Case): string | undefined {
  const [short, long] = name.length < classname.length ? [name, classname] : [classname, name];
  const isFull = short === long ? suite === "Root Suite" : long === ` ${short}` || long.endsWith(`${suite} ${short}`);
  return short && isFull ? short : undefined;
}

const vitest: JunitDialect = {
  detect: (report) => report.attributes.name === "vitest tests",
  name(given, root) {
    const naming = plain.name(given, root);
    return given.name === given.classname ? { id: naming.module, module: naming.module, outside: true } : naming;
  },
  // After a worker's crash its tests look passed, but they and their file took no time. Older versions round to 0 ms.
  neverFinished(report, cases) {
    const isExact =
      report.attributes.time === "0" || cases.some(({ element }) => /\.\d{4}/.test(element.attributes.time ?? ""));
    return ({ element, suites }) =>
      isExact &&
      element.attributes.time === "0" &&
      suites.at(-1)?.attributes.time === "0" &&
      !element.children.some((child) => isProblem(child) || child.name === "skipped");
  },
  // A hook's failure is a case with the name of its suite.
  settle(tests) {
    const suites = new Set(tests.some(isFailing) ? tests.flatMap(({ id }) => ownersOf(id)) : []);
    return {
      tests: tests.map((test) =>
        isFailing(test) && suites.has(test.id) ? { ...test, outcome: "error", outside: true } : test,
      ),
    };
  },
};

const DIALECTS: readonly JunitDialect[] = [pytest, vitest, nodeTest, playwright, go, mocha];

export function dialectOf(report: Element, cases: readonly Case[]): JunitDialect {
  return DIALECTS.find(({ detect }) => detect(report, cases)) ?? plain;
}

/** One test for each id. It is flaky when it passed in the end, and had been tried before. */
function withoutRetries(
  tests: readonly TestCase[],
  decide: (known: TestCase, later: TestCase) => TestCase,
): TestCase[] {
  const settled = new Map<string, TestCase>();
  for (const test of tests) {
    const known = settled.get(test.id);
    const decided = known ? decide(known, test) : test;
    settled.set(
      test.id,
      known ? { ...decided, formerId: known.formerId, ...(decided.outcome === "passed" && { flaky: true }) } : test,
    );
  }
  return [...settled.values()];
}
