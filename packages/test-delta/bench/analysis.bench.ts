// Reading two pytest reports and summing up the second against the first, beside JSON.parse of both.
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { unwrap } from "@kit/core";
import { readTestRun, summarizeRun } from "@kit/test-delta";
import { recordRun } from "@kit/test-delta/node";
import { measure, ms, printTable, times } from "@tooling/bench";

const real: { tests: { outcome: string }[] } = JSON.parse(
  readFileSync(new URL("../src/fixtures/pytest.json", import.meta.url), "utf8"),
);
const [failed, passed] = [JSON.stringify(real.tests[3]), JSON.stringify(real.tests[4])];

/** Copies of a real passing and a real failing test. Every tenth fails, each with a function and a message of its own. */
function reportOf(count: number, offset: number): string {
  const tests = Array.from({ length: count }, (_, i) => {
    const name = `n${(i * 2654435761).toString(36)}`;
    const test = (i + offset) % 10 === 0 ? failed.replaceAll("total", name).replaceAll("'item'", `'${name}'`) : passed;
    return test.replace(
      /"nodeid": ?"[^"]*"/,
      `"nodeid":"tests/unit/test_module_${i % 500}.py::test_${name}","keywords":["test_${name}","tests",""]`,
    );
  });
  return `{"exitcode":1,"tests":[${tests}]}`;
}

const rows = [1000, 10_000, 100_000].map((count) => {
  const [before, after] = [reportOf(count, 1), reportOf(count, 0)];
  const analyse = (): number =>
    summarizeRun(unwrap(readTestRun(after)), { previous: unwrap(readTestRun(before)) }).groups.length;
  const took = measure({ kit: analyse, native: () => [JSON.parse(before), JSON.parse(after)] }, 5);
  return { Tests: count, Groups: analyse(), Time: ms(took.kit), "÷ JSON.parse": times(took.kit / took.native) };
});
printTable("The whole analysis", rows);

const folder = mkdtempSync(join(tmpdir(), "kit-"));
const file = join(folder, "history");
for (let run = 0; run < 12; run++) unwrap(await recordRun(unwrap(readTestRun(reportOf(100_000, run))), { file }));
printTable("History", [{ "After 12 runs of 100,000 tests": `${(statSync(file).size / 1e6).toFixed(1)} MB` }]);
rmSync(folder, { recursive: true });
