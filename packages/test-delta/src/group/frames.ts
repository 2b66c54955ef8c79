import type { Frame, TestCase } from "../test-run.js";

const LIBRARY =
  /site-packages|dist-packages|node_modules|\/lib\/python|^<|^node:|(?:^|\/)vendor\/|^(?:javax?|jdk|sun|kotlin|org\/(?:junit|testng|opentest4j|assertj|hamcrest|mockito))\//;
const TEST =
  /(?:^|\/)(?:tests?|testing|__tests__|spec)\/|(?:^|\/)(?:test_[^/]*|conftest\.py)$|[._](?:test|spec)\.\w+$|Tests?\.\w+$/;
/** These raise on behalf of their caller, as does a function that only checks or throws. */
const ON_BEHALF = /^(?:__(?:getattr|getattribute|getitem|missing)__$|_*(?:assert|raise|throw|fail))/;

/** The frames in the project's own code: neither a test nor a library. */
export function ownFrames({ failure, module }: TestCase): Frame[] {
  const frames = (failure?.frames ?? []).filter(
    ({ file }) => file !== module && !LIBRARY.test(file) && !TEST.test(file),
  );
  while (frames.length > 1 && ON_BEHALF.test(frames.at(-1)?.function ?? "")) frames.pop();
  return frames;
}

/** The frames outside libraries. */
export function localFrames({ failure }: TestCase): Frame[] {
  return (failure?.frames ?? []).filter(({ file }) => !LIBRARY.test(file));
}

/** Where to look first: the innermost frame of the project or, without one, of the test. */
export function siteOf(test: TestCase): Frame | undefined {
  return ownFrames(test).at(-1) ?? localFrames(test).at(-1) ?? test.failure?.frames.at(-1);
}

/** Its function, unless that is `<anonymous>`, `<lambda>` or the like. */
export function nameOf(frame: Frame | undefined): string | undefined {
  return frame?.function && !frame.function.includes("<") ? frame.function : undefined;
}
