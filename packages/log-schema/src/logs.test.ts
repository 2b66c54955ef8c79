import { unwrap } from "@kit/core";
import { codesOf, readJsonLines } from "@tooling/testing";
import Ajv from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import {
  defineSuite,
  errorLog,
  formatLog,
  formatLogName,
  gradeExtraction,
  logJsonSchema,
  logRows,
  logSchema,
  parseLog,
  parseLogName,
  resolvePending,
} from "./index.js";

const attempt = { pattern: "Chat", level: 2, algo: "abs", method: "generable", language: "en", source: "the text" };
const expected = { userID: "u", password: "pw-1", url: "x", host: "h", port: "22" };
const log = unwrap(
  gradeExtraction(
    { title: "T", userID: "U", password: "pw-1", note: "use pw-1", url: "", port: 22, extra: "e", none: null },
    expected,
    attempt,
  ),
);
const failed = unwrap(errorLog(new RangeError("too long"), { ...attempt, response: "…" }));
const twoSteps = {
  ...log,
  two_steps_category: {
    main_category: "work",
    main_category_display: "仕事",
    sub_category: "workServer",
    sub_category_display: "サーバー",
  },
};

const CASES_BY_CODE = {
  "field-list": ["l9", "l11"],
  "name-mismatch": ["l10"],
  "letter-case": ["l12"],
  "invalid-value": ["l13", "l14", "l15", "l16", "l17", "l24"],
  "status-mismatch": ["l18"],
  "duplicate-field": ["l19", "l20"],
  "error-log": ["l21", "l22", "l23"],
};

test.each(readJsonLines(new URL("fixtures/cases.jsonl", import.meta.url)))(
  "$id is $expected",
  ({ id, input, fileName, expected: kind }) => {
    const { ok, diagnostics } = parseLog(input, { fileName });
    expect(ok ? (diagnostics.length > 0 ? "warning" : "clean") : "error").toBe(kind);
    const codes = Object.keys(CASES_BY_CODE).filter((code) => CASES_BY_CODE[code].includes(id));
    expect([...new Set(diagnostics.map(({ code }) => code))]).toEqual(codes);
  },
);

test.each(
  Object.entries({
    Chat: ["", "url host port", "url host port authKey"],
    Contract: ["", "url", "url host port"],
    CreditCard: ["", "", "authKey"],
    VoiceRecognition: ["", "host port", "host port authKey"],
    PasswordManager: ["", "url", "url host port"],
  }).flatMap(([pattern, levels]) => levels.map((extra, i) => [pattern, i + 1, extra])),
)("the fields of %s at level %i", (pattern, level, extra) => {
  expect(
    unwrap(errorLog("x", { ...attempt, pattern, level }))
      .expected_fields.map(({ name }) => name)
      .join(" "),
  ).toBe(`title userID password note ${extra}`.trim());
});

test("grading is exact, but for a number, and leaves free text to a judge", () => {
  expect(
    logRows(log)
      .map(({ field, status }) => `${field} ${status}`)
      .join(),
  ).toBe(
    "title pending,userID wrong,password correct,note pending,url missing,host missing,port correct,extra unexpected",
  );
  expect([log.experiment_pattern, failed]).toMatchObject([
    "abs_gen",
    { error: "too long", error_type: "RangeError", ai_response: "…" },
  ]);
  expect([codesOf(gradeExtraction([], expected, attempt)), codesOf(gradeExtraction({}, {}, attempt))]).toEqual([
    ["not-an-object"],
    ["no-expected-value"],
  ]);
});

test("secrets are hidden in rows and diagnostics unless asked for", () => {
  expect(JSON.stringify([logRows(log), parseLog('{"password": pw-1}')])).not.toContain("pw-1");
  expect(logRows(log, { showSecrets: true })[2].value).toBe("pw-1");
});

test("all errors are told at once, with paths", () => {
  const { diagnostics } = parseLog({
    ...twoSteps,
    method: "yaml",
    level: 4,
    error_type: "x",
    unexpected_fields: [{ name: "port", value: "1", status: "unexpected" }],
    two_steps_category: { ...twoSteps.two_steps_category, main_category: "fun" },
  });
  expect(diagnostics.map(({ path }) => path.join("."))).toEqual([
    "method",
    "two_steps_category.main_category",
    "level",
    "error_type",
    "unexpected_fields.0.name",
  ]);
  expect(diagnostics[0].message).toContain("withdrawn");
});

test("names go there and back", () => {
  const name = "voice_persona-ex_json_ja_level2_run16_error.json";
  expect(formatLogName(unwrap(parseLogName(`logs/${name}`)))).toBe(name);
  for (const [from, to] of [
    ["json_", "yaml_"],
    ["level2", "level4"],
    ["run16", "run0"],
    ["voice", "fax"],
    [".json", ""],
  ])
    expect(codesOf(parseLogName(name.replace(from, to)))).toEqual(["bad-name"]);
});

test("reading and writing loses nothing, unknown keys included", () => {
  const unknown = fc.dictionary(
    fc.oneof(
      fc.constant("__proto__"),
      fc.string().map((key) => `x${key}`),
    ),
    fc.jsonValue(),
  );
  fc.assert(
    fc.property(fc.constantFrom(log, failed, twoSteps), unknown, unknown, (base, top, inner) => {
      const text = formatLog({
        ...base,
        ...top,
        expected_fields: base.expected_fields.map((field) => ({ ...inner, ...field })),
      });
      expect(formatLog(unwrap(parseLog(text)))).toBe(text);
    }),
  );
});

test("ajv, zod and parseLog agree on each change of one value", () => {
  const [validate, schema] = [new Ajv({ strict: true, strictRequired: false }).compile(logJsonSchema()), logSchema()];
  const pathsOf = (value) =>
    typeof value === "object" && value
      ? Object.keys(value).flatMap((key) => [[key], ...pathsOf(value[key]).map((rest) => [key, ...rest])])
      : [];
  const verdicts = [];
  for (const base of [twoSteps, failed]) {
    for (const path of [...pathsOf(base), ["error_type"], ["ai_response"]]) {
      for (const value of [
        undefined,
        null,
        "",
        "new",
        "missing",
        "pending",
        "correct",
        "unexpected",
        "Contract",
        "yaml",
        0,
        3,
        4,
        1.5,
        [],
        {},
        log.unexpected_fields,
      ]) {
        const changed = structuredClone(base);
        path.slice(0, -1).reduce((parent, key) => parent[key], changed)[path.at(-1)] = value;
        const input = JSON.parse(JSON.stringify(changed));
        verdicts.push(validate(input));
        expect([schema.safeParse(input).success, parseLog(input).ok], `${path} = ${value}`).toEqual([
          verdicts.at(-1),
          verdicts.at(-1),
        ]);
      }
    }
  }
  expect(new Set(verdicts).size).toBe(2);
});

test("a judge is asked each question once, changes only its status, and may fail", async () => {
  const judge = vi.fn(({ field }) => (field === "title" ? "correct" : Promise.reject(new Error("down"))));
  const result = await resolvePending([log, log], judge);
  expect(judge.mock.calls.map(([question]) => question)).toEqual([
    { field: "title", value: "T", source: "the text" },
    { field: "note", value: "use pw-1", source: "the text" },
  ]);
  expect([formatLog(result.value[1]), codesOf(result)]).toEqual([
    formatLog(log).replace("pending", "correct"),
    ["judge-failed", "judge-failed"],
  ]);
  expect((await resolvePending([log], () => "missing")).value).toEqual([log]);
});

test("a suite of one's own, in YAML", () => {
  const suite = unwrap(defineSuite("patterns:\n  Invoice:\n    levels:\n      5: [total, iban]\nsecret: [iban]\n"));
  const own = unwrap(
    gradeExtraction(
      { total: 5, iban: "X1" },
      { total: "5", iban: "X2" },
      { ...attempt, suite, pattern: "Invoice", level: 5, algo: "few-shot", language: "de" },
    ),
  );
  expect([logRows(own, { suite }).map(({ value }) => value), parseLog(own).ok]).toEqual([["5", "[hidden]"], false]);
  for (const bad of ["patterns: [", "patterns: {}", "patterns: { A B: { levels: {} } }", "version: 2"])
    expect(codesOf(defineSuite(bad))).toContain("bad-suite");
});

test("values nested thousands deep are refused by name", () => {
  const text = "[".repeat(20_000) + "]".repeat(20_000);
  const deep = JSON.parse(text);
  const results = [
    gradeExtraction({ title: deep }, expected, attempt),
    gradeExtraction({}, { ...expected, port: deep }, attempt),
    parseLog({ ...log, extra: deep }),
    parseLog(formatLog(log).replace("{", `{"extra":${text},`)),
  ];
  expect(results.map(codesOf)).toEqual(Array(4).fill(["too-deep"]));
});
