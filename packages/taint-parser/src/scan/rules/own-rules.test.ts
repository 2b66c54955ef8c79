import { expect, test } from "vitest";
import { traceTaint } from "../../trace/index.js";

const TEXT = `void mine(char *s) {}
int main(int argc, char **argv) { char b[8];
  fopen(argv[1], "r");
  strcpy(b, argv[1]);
  printf(b);
  mine(argv[1]); log_it(argv[1]); return ROOM;
}`;
const traced = (rules) => traceTaint({ "a.c": TEXT }, { rules: { extends: "c", harmless: ["log_*"], ...rules } });

test.each([
  [{}, ["fopen", "strcpy", "printf"]],
  [{ disable: { rules: ["injection", "format_string"] } }, ["strcpy"]],
  [{ disable: { sinks: ["strcpy"] } }, ["fopen", "printf"]],
  [{ harmless: ["fopen", "log_it"] }, ["strcpy", "printf"]],
  [{ constants: { ROOM: 1 }, entries: ["mine"], exits: ["log_it"], harmless: [] }, ["fopen", "strcpy", "printf"]],
])("%j leaves %j", async (rules, sinks) => {
  const { value, diagnostics } = await traced(rules);
  expect([value.findings.map((each) => each.sink_function), diagnostics]).toEqual([sinks, []]);
});

test.each([
  [{ sinks: [{ call: "fopn", argument: 0, rule: "r" }] }, "sinks.0", "matches no call"],
  [{ sinks: [{ call: "fopen", argument: 2, rule: "r" }] }, "sinks.0", "count from 0"],
  [{ sources: [{ variable: "input" }] }, "sources.0", "matches no name"],
  [{ sources: [{ type: "packet", holds: "data" }] }, "sources.0", "matches no name"],
  [{ sanitizers: [{ call: "quote" }] }, "sanitizers.0", "matches no call"],
  [{ passes: [{ call: "move", how: "copy" }] }, "passes.0", "matches no call"],
  [{ asserts: ["must"] }, "asserts.0", "matches no call"],
  [{ harmless: ["log_it", "mine"] }, "harmless.1", "has a body"],
  [{ harmless: ["log_it", "fop*"] }, "harmless.1", "Name each in full"],
  [{ entries: ["fopen"] }, "entries.0", "no function with a body"],
  [{ constants: { ROM: 1 } }, "constants.ROM", "matches no name"],
  [{ words: { secret: ["wallet"] } }, "words.secret.0", "matches no name"],
  [{ disable: { rules: ["overflow"] } }, "disable.rules.0", "buffer_overflow"],
  [{ disable: { sinks: ["mine"] } }, "disable.sinks.0", "is not a sink"],
])("%j has no effect, and that is told", async (rules, path, words) => {
  const { diagnostics } = await traced(rules);
  expect(diagnostics.map(({ code, path: at, message }) => [code, at.join("."), message])).toEqual([
    ["unused-rule", path, expect.stringContaining(words)],
  ]);
});
