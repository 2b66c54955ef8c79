// The groups of tests, by what they need.
import { configDefaults, type TestProjectConfiguration } from "vitest/config";

const IN_BROWSER = [
  "packages/**/capture-page.test.ts",
  "packages/report/src/html/*page.test.ts",
  "tooling/release/src/in-browser.test.ts",
];
const MOCKING_MODULES = ["packages/**/{skim,write-log,load-language}.test.ts"];

export const projects: TestProjectConfiguration[] = [
  {
    extends: true,
    // A worker loads each module once, so a test puts back what it changes.
    test: {
      name: "plain",
      isolate: false,
      include: ["{packages,tooling,examples,compatibility}/**/*.test.ts"],
      exclude: [...configDefaults.exclude, ...IN_BROWSER, ...MOCKING_MODULES],
    },
  },
  { extends: true, test: { name: "mocking", include: MOCKING_MODULES } },
  {
    extends: true,
    test: { name: "browser", include: IN_BROWSER, globalSetup: "tooling/testing/src/start-browser.ts" },
  },
  {
    test: {
      name: "types",
      include: [],
      typecheck: { enabled: true, tsconfig: "tsconfig.types.json", include: ["packages/*/src/**/*.test-d.ts"] },
    },
  },
];
