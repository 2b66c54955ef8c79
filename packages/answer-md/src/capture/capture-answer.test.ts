import { readFileSync } from "node:fs";
import { join } from "node:path";
import { codesOf, readJsonLines, runBuilt, scratch } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatAnswer, parseAnswer } from "../index.js";
import { captureAnswer } from "./index.js";

const wordsOf = (text) => text.trim().split(/\s+/).join(" ");
const capture = (inner, options) =>
  captureAnswer(`<nav>Home</nav><div class="a">${inner}</div><p>after`, { scope: ".a", ...options });

test.each(readJsonLines(new URL("../fixtures/capture.jsonl", import.meta.url)))(
  "$id ($kind)",
  ({ html, scope, expected }) => {
    const { value } = captureAnswer(html, { scope });
    expect({ ...value, words: wordsOf(value.extracted) }).toMatchObject(expected);
  },
);

test.each([
  ["<p> a\r\n <b>b</b>c </p>\n<p>d<br>e&nbsp;</p>", "a bc\n\nd\ne\u00a0"],
  ["<table><tr><th>a<th>b<tr><td> 1 <td><td>3</table>x", "a\tb\n1\t\t3\nx"],
  ["x<pre>\n  a\r\n\n\tb  </pre>y", "x\n  a\n\n\tb  \ny"],
  ['<ul><li>a<li hidden>h<li><i class="srOnly">s</i><i class="copyButton">c</i>b</ul>', "a\nb"],
])("the text of %j", (inner, text) => {
  expect(capture(inner).value.extracted).toBe(text);
});

test.each([
  ["<ul><li class=a>one <b>1</b> <li>two</ul>", "<li class=a>one <b>1</b> "],
  ["<div><p class=a>one</div>", "<p class=a>one"],
  ["<p class=a>to the end", "<p class=a>to the end"],
  ["<P class='a'>x</P  ><p>y", "<P class='a'>x</P  >"],
])("Raw is the exact slice of %j", (html, raw) => {
  expect(captureAnswer(html, { scope: ".a" }).value.raw).toBe(raw);
});

test("as html only controls go, each reported; pick chooses", () => {
  const result = capture("<P X=1>a&amp;<button>b</button><img class=ad></P>", { as: "html", remove: [".ad"] });
  expect([result.value.extracted, codesOf(result)]).toEqual([
    '<div class="a"><P X=1>a&amp;</P></div>',
    ["removed", "removed"],
  ]);
  expect(
    ["first", 1, "last", 3].map((pick) => captureAnswer("<p>a<p>b<p>c", { scope: "p", pick }).value.extracted),
  ).toEqual(["a", "b", "c", ""]);
});

test.each([
  ['<div class="left-sidebar">Chats</div>', "a sidebar"],
  ['<small class="usageHint">Press Enter</small>', "usage instructions"],
  ['<ol class="breadcrumbs"><li>Home</ol>', "navigation"],
  ["<span> 👍🏽 </span>", "a feedback control"],
  ['<p class="system-message">Limit reached</p>', "a system message"],
  ["<q>Buy</q>", "noise selectors"],
  ["<p>May be wrong.</p>", "May be wrong"],
])("%s makes it INVALID, with Raw written", (noise, kind) => {
  const { value, diagnostics } = capture(`<p>Yes.</p>${noise}`, {
    noise: { selectors: ["q"], phrases: ["May be wrong"] },
  });
  expect([value.reason, diagnostics[0].message]).toEqual(["ui-noise", expect.stringContaining(kind)]);
  const frontmatter = { case_id: "c", question_id: "q", generated_at: "now", version: "v0.1r" };
  expect(parseAnswer(formatAnswer({ frontmatter, ...value }).value).value).toMatchObject({
    status: "INVALID",
    raw: expect.stringContaining(noise),
  });
});

test("an answer that only talks about such things is VALID", () => {
  const inner =
    '<p>Warning: the sidebar has navigation and usage instructions. Press <span>👍</span> for feedback.</p><p class="text-warning">Mind it.</p><div role="status"></div>';
  expect(capture(inner).value.status).toBe("VALID");
});

test.each([
  ["a[", "", "bad-selector"],
  ["", "", "bad-selector"],
  ["p:nope", "", "bad-selector"],
  ["p", "<div>".repeat(1e6), "too-deep"],
  ["p", " ".repeat(2 ** 25 + 1), "too-large"],
])("scope %j, refusal %#", (scope, html, code) => {
  expect(codesOf(captureAnswer(html, { scope }))).toEqual([code]);
});

test("on any markup, Raw is from the page and Extracted from Raw", () => {
  const unit = fc.constantFrom(
    "<div class=a>",
    "</div>",
    "<p>",
    "</p>",
    "<li>",
    "<td>",
    "<br>",
    "</br>",
    "<button>",
    "</button>",
    "<svg/>",
    "<!--",
    "-->",
    "<",
    " ",
    "x",
    "y",
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 20, size: "max" }), (html) => {
      const { raw, extracted } = captureAnswer(html, { scope: ".a" }).value;
      expect(html).toContain(raw);
      expect(extracted.split(/[xy]/).length).toBeLessThanOrEqual(raw.split(/[xy]/).length);
    }),
  );
});

test("the command keeps evidence unless told, and counts what it leaves out", () => {
  const cwd = scratch({ "page.html": "<p>Yes</p>", "out/notes.md": "hello" });
  const run = (...args) => runBuilt("answer-md", args, { cwd });
  const take = (scope, ...rest) =>
    run("capture", "page.html", "--scope", scope, "--case", "007", "--question", "q", ...rest).status;
  expect([
    take("p", "--out", "out/a.md"),
    take("div", "--out", "out/a.md"),
    take("div", "--out", "out/b.md"),
    take("["),
  ]).toEqual([0, 1, 0, 2]);
  expect(run("validate", "out")).toMatchObject({
    status: 1,
    stdout: "1 INVALID scope-not-found\n1 VALID ok\n1 unreadable frontmatter-missing\n",
  });
  const { stdout, stderr } = run("export", "out");
  expect([JSON.parse(stdout), stderr]).toMatchObject([
    { case_id: "007", answer: "Yes" },
    expect.stringContaining("Exported 1. Left out: 1 INVALID scope-not-found, 1 unreadable"),
  ]);
  expect([take("div", "--out", "out/a.md", "--force"), readFileSync(join(cwd, "out/a.md"), "utf8")]).toEqual([
    0,
    expect.stringContaining("INVALID"),
  ]);
});

test("a picked match that is tiny beside another is told", () => {
  const page = `<p class="a">${"A long answer. ".repeat(20)}</p><a><b class="a">Title</b></a>`;
  const codes = (pick) => captureAnswer(page, { scope: ".a", pick }).diagnostics.map(({ code }) => code);
  expect(["last", "first", "all"].map(codes)).toEqual([["tiny-match"], [], []]);
});

test.each([
  [{ maxDepth: 1 }, "bad-selector"],
  [{ maxLength: 1 }, "too-large"],
])("a bad selector with a page past %j gives %s", (limit, code) => {
  const result = captureAnswer("<div><p><b>a</b></p></div>", { scope: "p >", ...limit });
  expect(result).toMatchObject({ ok: false, diagnostics: [{ code }] });
});
