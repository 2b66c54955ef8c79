import { codesOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { listFunctions } from "../index.js";

/** ` / ` stands for a line break. */
const scan = (lines) => listFunctions(lines.replaceAll(" / ", "\n"), { language: "cpp" });
const summary = (result) => [result.value.map(({ name }) => name).join(" "), codesOf(result)];
const OPEN = "namespace n {";

test.each([
  [`#if A / #elif defined(B) / ${OPEN} / #else / #error / #endif`, "#if ! A && defined(B) / } / #endif", "f"],
  [`#ifdef A / #else / ${OPEN} / #endif`, "#ifndef A / } / #endif", "f"],
  [`#ifdef A / #else / ${OPEN} / #endif`, "#ifdef A / #else / } / #endif", "f"],
  [`#ifndef A / ${OPEN} / #endif`, "#ifdef A / #else / } / #endif", "n::f"],
  [`#if A / #elif B / #define IN_N / ${OPEN} / #endif`, "#ifdef IN_N / } / #endif", "f"],
  [`#ifndef A / #define A / ${OPEN} / #endif`, "#ifdef A / } / #endif", "n::f"],
  [`#if A / ${OPEN} / #endif / #if !A / namespace m { / #endif`, "}", "n::f"],
  [`#if A / ${OPEN} / #endif / #if !A / ${OPEN} / #endif`, "#if A / } / #endif / #if !A / } / #endif", "n::f"],
  [`#if V == 1 / ${OPEN} / #endif / #if V == 2 / ${OPEN} / #endif`, "}", "n::f"],
  [`#if V >= 3 / ${OPEN} / #endif / #if (V < 3) / ${OPEN} / #endif`, "}", "n::f"],
  [`#if (defined A) || \\ /  B / ${OPEN} / #endif / #if !A && !B / ${OPEN} / #endif`, "}", "n::f"],
  [`#if A / ${OPEN} / #else / ${OPEN} ${OPEN} / #endif`, "#if !A / } } / #else / } / #endif", "n::f"],
  [`#if A / ${OPEN} / #else / ${OPEN} ${OPEN} / #endif`, "#if !A / } / #endif / }", "n::f"],
  [`#if (A || B) && !A / ${OPEN} / #endif`, "#if B && !A / } / #endif", "n::f"],
  [`#if A / #elif A || B / ${OPEN} / #endif`, "#if !A && B / } / #endif", "f"],
  [`#if defined(A) && !A / ${OPEN} / #endif`, "#if !A && defined A / } / #endif", "n::f"],
  [OPEN, "#if A / } / #endif / #if !A / } / #endif", "n::f"],
  ['#if A / #else / #if B / extern "C" { / #endif / #endif', "#if B && !A / } / #endif", "f"],
])("%s … %s", (opening, closing, name) => {
  const source = `${opening} / void f() {} / ${closing} / void g() {}`;
  expect(summary(scan(source))).toEqual([`${name} g`, []]);
  expect(summary(scan(`namespace o { / ${source} / }`))).toEqual([`o::${name} o::g`, []]);
  expect(codesOf(scan(`${source} / }`))).toEqual(["unbalanced-brace"]);
  expect(codesOf(scan(`namespace o { / ${source}`))).toEqual(["unclosed"]);
});

test.each([
  ["#if A / } / #endif", ["unbalanced-brace"]],
  ["#if A / #else / } / #endif", ["unbalanced-brace"]],
  [`#if A / #else / ${OPEN} / #endif`, ["unclosed"]],
  [`#if A / ${OPEN} / #endif / #if !A / } / #endif`, ["unclosed"]],
  [`#if A / ${OPEN} / #endif / #if A / } / #endif / #if !A / } / #endif`, ["unbalanced-brace"]],
])("%s is reported", (source, codes) => {
  expect(codesOf(scan(source))).toEqual(codes);
});

test("a block that a later branch opens in a function does not end the function", () => {
  const { value } = scan("void f() { / #if A / #else / if (a) { / #endif / #ifndef A / } / #endif / }");
  expect(value).toEqual([{ name: "f", startLine: 1, endLine: 9 }]);
});

test("what is assumed for one namespace does not hide the next", () => {
  const within = (condition, name) =>
    `#if ${condition} / ${OPEN} / #endif / void ${name}() {} / #if ${condition} / } / #endif`;
  expect(summary(scan(`${within("A", "f")} / ${within("!A", "g")}`))).toEqual(["n::f n::g", []]);
});

test("a source that balances in every build gets no warning", () => {
  const left = fc.constantFrom("A", "!A", "V > 2");
  const right = fc.constantFrom("B", "!defined(B)", "W <= 2");
  const joined = fc.tuple(left, fc.constantFrom("&&", "||"), right).map((parts) => parts.join(" "));
  const condition = fc.oneof(left, right, joined, fc.constantFrom("V <= 2", "W > 2"));
  const wordings = [
    (when, text) => `#if ${when} / ${text} / #endif`,
    (when, text) => `#if !(${when}) / #else / ${text} / #endif`,
    (when, text) => `#if !(${when}) / #elif ${when} / ${text} / #else / #error / #endif`,
  ];
  const pair = fc.tuple(condition, fc.constantFrom(...wordings), fc.constantFrom(...wordings));
  fc.assert(
    fc.property(fc.array(pair, { maxLength: 4 }), fc.boolean(), (pairs, inFunction) => {
      const nested = pairs.reduce(
        (inner, [when, open, close]) =>
          `${open(when, inFunction ? "if (a) {" : OPEN)} / ${inner} / ${close(when, "}")}`,
        "int a;",
      );
      const result = scan(`${inFunction ? `void f() { / ${nested} / }` : nested} / void g() {}`);
      expect(summary(result)).toEqual([inFunction ? "f g" : "g", []]);
    }),
  );
});
