import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { commandOf, runBuilt, scratch } from "@tooling/testing";
import { expect, test } from "vitest";

const run = (args, input) => runBuilt("json-repair", args, { input });

test("--last, --partial and --drop-units", () => {
  const schema = { properties: { a: { type: "number" }, b: { type: "number" } } };
  const file = join(scratch({ "s.json": JSON.stringify(schema) }), "s.json");
  const reply = '{"a": "1 kg", "b": "x"}\n{"a": "2 kg", "b": "y"}';
  expect(run(["--schema", file, "--last", "--partial", "--drop-units"], reply).stdout).toBe('{"a":2}\n');
});

test("prints the repaired JSON, and the repairs apart", () => {
  expect(run([], "\ufeffSure:\r\n{n: 1.50}")).toEqual({
    status: 0,
    stdout: '{"n":1.50}\n',
    stderr: "stdin:2:2 unquoted-key Put a key in double quotes.\n",
  });
});

test("--explain marks each repair under its line", () => {
  expect(run(["--explain"], '{"鍵": True,}').stderr).toBe(
    `    1 | {"鍵": True,}
      |        ^ foreign-literal Read a Python spelling as true, false or null.
      |            ^ trailing-comma Removed a comma before a closing bracket.
`,
  );
});

test("--marker, --all and --json", () => {
  const reply = '{\n "a": 1\n}\nM={b:2}';
  expect(run(["--marker", "M"], reply).stdout).toBe('{"b":2}\n');
  expect(run(["--all"], reply).stdout).toBe('{"a": 1}\n{"b":2}\n');
  expect(JSON.parse(run(["--all", "--json"], reply).stdout)).toMatchObject({ ok: true, value: [{ a: 1 }, { b: 2 }] });
});

test("--lines names a bad line and goes on", () => {
  const { status, stdout, stderr } = run(["--lines"], Buffer.from('{"a":1}\r\n\r\nsorry\r\n\xff\r\n[1,2,]', "latin1"));
  expect([status, stdout]).toEqual([1, '{"a":1}\n[1,2]\n']);
  expect(stderr).toMatch(/^stdin:3 no-json .*\nstdin:4 not-utf8 .*\nstdin:5:5 trailing-comma/);
});

test.each([
  [["missing.json"], 1, /missing.json unreadable-file .*no such file/],
  [["."], 1, /it is a folder/],
  [["--nope"], 2, /--nope/],
  [["a", "b"], 2, /Unexpected argument "b"/],
  [["--all", "--marker", "M"], 2, /do not go together/],
])("%j exits with %i", (args, status, message) => {
  expect(run(args, "")).toEqual({ status, stdout: "", stderr: expect.stringMatching(message) });
});

test("--help and --version", () => {
  expect(run(["--help"]).stdout).toMatch(/Example: /);
  expect(run(["--version"]).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});

test("a closed pipe ends quietly", () => {
  const cwd = scratch({ "many.jsonl": '{"a":1}\n'.repeat(100_000) });
  const script = '"$0" "$1" --lines many.jsonl | head -n 1';
  const piped = spawnSync("sh", ["-c", script, process.execPath, commandOf("json-repair")], { cwd, encoding: "utf8" });
  expect([piped.stdout, piped.stderr]).toEqual(['{"a":1}\n', ""]);
});
