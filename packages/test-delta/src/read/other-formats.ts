// What to say of a report that no reader takes.
import { quote } from "@kit/core";
import type { Report } from "./format.js";

interface OtherFormat {
  readonly name: string;
  readonly detect: (report: Report) => boolean;
  readonly instead: string;
}

const starts = (pattern: RegExp) => (report: Report) => pattern.test(report.text.slice(0, 2000));
const hasRoot = (name: string) => (report: Report) => report.xmlRoot === name;

const OTHER_FORMATS: readonly OtherFormat[] = [
  { name: "xUnit.net's XML", detect: hasRoot("assemblies"), instead: "dotnet test --logger trx" },
  { name: "NUnit 2's XML", detect: hasRoot("test-results"), instead: "dotnet test --logger trx" },
  { name: "TestNG's XML", detect: hasRoot("testng-results"), instead: "the files in junitreports/" },
  { name: "a coverage report", detect: hasRoot("coverage"), instead: "the runner's JUnit XML" },
  { name: "an HTML page", detect: hasRoot("html"), instead: "the runner's JUnit XML" },
  {
    name: "Playwright's JSON",
    detect: ({ json }) => "config" in json && "suites" in json,
    instead: "--reporter=junit",
  },
  {
    name: "Mochawesome's JSON",
    detect: ({ json }) => "stats" in json && "results" in json,
    instead: "--reporter json",
  },
  { name: "libtest's JSON", detect: starts(/^\{ ?"type": ?"suite"/), instead: "cargo-nextest's JUnit XML" },
  { name: "pytest's report log", detect: starts(/^\{"pytest_version"/), instead: "--junitxml" },
  { name: "pytest's console text", detect: starts(/^=+ test session starts/m), instead: "--junitxml" },
  { name: "Go's console text", detect: starts(/^(?:=== RUN |--- FAIL: |(?:ok|FAIL) *\t)/m), instead: "go test -json" },
];
const READ =
  "JUnit XML, TRX, NUnit 3, TAP, go test -json, the output of cargo test, or the JSON of pytest-json-report, Jest, Vitest, Mocha, RSpec or CTRF";

/** Undefined for broken JSON, which may be a report that is cut off. */
export function describeOtherFormat(report: Report, isBrokenJson: boolean): string | undefined {
  const other = OTHER_FORMATS.find(({ detect }) => detect(report));
  if (other) return `This is ${other.name}, which Kit does not read. Use ${other.instead}.`;
  if (isBrokenJson) return isJsonLines(report.text) ? `Expected ${READ}; got JSON Lines of another kind.` : undefined;
  return `Expected ${READ}; got ${describe(report)}.`;
}

function isJsonLines(text: string): boolean {
  const [first = "", second = ""] = text.split("\n", 2);
  return first.trimEnd().endsWith("}") && second.startsWith("{");
}

function describe({ text, json, xmlRoot }: Report): string {
  const keys = Object.keys(json).slice(0, 8);
  if (xmlRoot) return `XML that starts with ${quote(`<${xmlRoot}>`)}`;
  if (keys.length > 0) return `the keys ${quote(keys.join(", "), 80)}`;
  if (/^\{/m.test(text) && !text.startsWith("{"))
    return `${quote(text)} before some JSON. Have the runner write its report to a file, apart from what the tests print`;
  return text ? quote(text) : "nothing";
}
