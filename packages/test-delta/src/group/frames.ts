// Which frames of a failure are the project's, and which of them to look at first.
import { isSameFile } from "../paths.js";
import type { Frame, TestCase } from "../test-run.js";

const LIBRARY_BY_LANGUAGE = {
  python:
    /site-packages|dist-packages|\/lib\/(?:python|pypy)|\/(?:Python[\d.]*|[Pp]ython\/.*|x64|\w*conda\d?)\/Lib\/|^</,
  javascript: /node_modules|^node:|^internal\/.*\.js$/,
  jvm: /^(?:javax?|jdk|sun|kotlin|org\/(?:junit|testng|opentest4j|assertj|hamcrest|mockito))\//,
  go: /\/pkg\/mod\/|(?:^|\/)vendor\/|(?:^|\/)(?:runtime\/panic|testing\/testing)\.go$/,
  rust: /^\/rustc\/|\.cargo\/(?:registry|git)\/|\/rustlib\//,
  ruby: /\/gems\/|\/lib\/ruby\/|\/bin\/(?:rspec|bundle)$/,
} as const;
const LIBRARY = new RegExp(
  Object.values(LIBRARY_BY_LANGUAGE)
    .map(({ source }) => source)
    .join("|"),
);
const TEST =
  /(?:^|\/)(?:tests?|testing|__tests__|spec)\/|(?:^|\/)(?:test_[^/]*|conftest\.py)$|[._](?:test|spec)\.\w+$|Tests?\.\w+$/;
/** These raise on behalf of their caller. `raiseSalary` and `failover` do work of their own. */
const ON_BEHALF =
  /^(?:__(?:getattr|getattribute|getitem|missing)__$|_*(?:invariant$|(?:assert|throw)(?![a-z])|(?:raise|fail)(?:$|_?(?:[Ii]f|[Oo]n|[Ff]or|[Ww]ith|[Uu]nless)(?![a-z])|\w*(?:[Ee]rror|[Ee]xception)$)))/;

export function isTestFile(file: string): boolean {
  return TEST.test(file);
}

export function isLibrary({ file, library }: Frame): boolean {
  return library === true || LIBRARY.test(file);
}

/** The frames outside libraries. */
export function localFrames({ failure }: TestCase): Frame[] {
  return (failure?.frames ?? []).filter((frame) => !isLibrary(frame));
}

/** The frames in the project's own code: neither a test nor a library. */
export function ownFrames(test: TestCase, local: readonly Frame[] = localFrames(test)): Frame[] {
  const frames = local.filter(({ file }) => file !== test.module && !isTestFile(file));
  while (frames.length > 1 && ON_BEHALF.test(frames.at(-1)?.function ?? "")) frames.pop();
  return frames;
}

/** The innermost frame in the test's own file. What it calls in other test files is a helper that many tests share. */
export function testFrame({ module = "" }: TestCase, local: readonly Frame[]): Frame | undefined {
  const ownFile = local.find(({ file }) => isSameFile(file, module)) ?? local.find(({ file }) => isTestFile(file));
  return local.findLast(({ file }) => file === ownFile?.file) ?? local.at(-1);
}

/** Its function, unless that is `<anonymous>`, `<lambda>` or the like. */
export function nameOf(frame: Frame | undefined): string | undefined {
  return frame?.function && !frame.function.includes("<") ? frame.function : undefined;
}
