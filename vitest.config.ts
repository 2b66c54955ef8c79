import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import type { Reporter, TestModule } from "vitest/node";
import { projects } from "./vitest.workspace.js";

/** Prints the closing line `N passed, N failed`. A file that did not load and a stray error count as failures. */
const closingLine: Reporter = {
  onTestRunEnd(modules: readonly TestModule[], errors: readonly unknown[]): void {
    const count = (state: "passed" | "failed" | "skipped"): number =>
      modules.reduce((sum, module) => sum + [...module.children.allTests(state)].length, 0);
    const failed = count("failed") + errors.length + modules.filter((module) => module.errors().length > 0).length;
    const skipped = count("skipped");
    process.once("exit", () =>
      console.log(`${count("passed")} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ""}`),
    );
  },
};

// Tests talk only to loopback. With these certificates to load, each Node that they start takes three times as long.
delete process.env.NODE_EXTRA_CA_CERTS;

export default defineConfig({
  resolve: {
    // Tests see the source of other packages. Tests of a command run its build.
    alias: [{ find: /^@kit\/([\w-]+)(\/[\w-]+)?$/, replacement: `${import.meta.dirname}/packages/$1/src$2/index.ts` }],
  },
  test: {
    projects,
    reporters: ["default", closingLine],
    setupFiles: ["tooling/testing/src/seed.ts"],
    maxWorkers: availableParallelism(),
    testTimeout: 60_000,
  },
});
