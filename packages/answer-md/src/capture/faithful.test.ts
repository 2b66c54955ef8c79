import { readFileSync } from "node:fs";
import { join } from "node:path";
import { codesOf, readJsonLines, runBuilt, scratch } from "@tooling/testing";
import fc from "fast-check";
import { parseDocument } from "htmlparser2";
import katex from "katex";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { mathFromMarkdown } from "mdast-util-math";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { math, mathHtml } from "micromark-extension-math";
import { expect, test } from "vitest";
import { parseAnswer } from "../index.js";
import { captureAnswer } from "./index.js";
import { randomMarkdown } from "./random-pages.test-data.js";

const capture = (inner, as) => captureAnswer(`<div class="m">${inner}</div>`, { scope: ".m", as });

test.each(readJsonLines(new URL("../fixtures/faithful.jsonl", import.meta.url)))(
  "$id ($kind)",
  ({ html, mode, status, has, lacks }) => {
    const { value } = captureAnswer(html, { scope: ".m", as: mode });
    expect([
      value.status,
      has.filter((part) => !value.extracted.includes(part)),
      lacks.filter((part) => value.extracted.includes(part)),
    ]).toEqual([status, [], []]);
  },
);

const MATHJAX_3 =
  '<mjx-container><mjx-math aria-hidden="true">x2</mjx-math><mjx-assistive-mml><math><msup><mi>x</mi><mn>2</mn></msup></math></mjx-assistive-mml></mjx-container>';
const MATHJAX_2 =
  '<span class="MathJax_Preview"></span><span class="MathJax">x2</span><script type="math/tex">x^2</script>';

const ariaRow = (role, ...cells) =>
  `<div role="row" style="display:flex;gap:4px">${cells.map((cell) => `<span role="${role}">${cell}</span>`).join("")}</div>`;
const ARIA_TABLE = `<div role="table"><div role="rowgroup">${ariaRow("columnheader", "a", "b")}</div>${ariaRow("cell", 10, 20)}</div>`;

const cell = (text, attributes = "") => `<div role="cell" ${attributes}>${text}</div>`;
const gridOf = (...rows) =>
  `<div role="grid">${ariaRow("columnheader", "a", "b", "c")}${rows.map((row) => `<div role="row">${row}</div>`).join("")}</div>`;
const PLACED_CELLS = gridOf(
  cell(1) + cell(3, 'aria-colindex="3"'),
  cell(4, 'aria-colspan="2"') + cell(6, 'aria-rowspan="2"'),
  cell(7) + cell(8),
);

const UNSEEN_CELLS =
  '<table><tr><th>a<th role="button">b<th>c<tr><td style="visibility:hidden">9<td hidden>9<td>1<td>2</table>';
const LONG_SPANS =
  '<table><thead><tr><th rowspan="3">a<th>b</thead><tbody><tr><td rowspan="0">c<td>1<tr><td>2</tbody></table>';

test.each([
  [UNSEEN_CELLS, "a\tb\tc\n\t1\t2"],
  [LONG_SPANS, "a\tb\nc\t1\n\t2"],
  [PLACED_CELLS, "a\tb\tc\n1\t\t3\n4\t\t6\n7\t8"],
  [ARIA_TABLE, "a\tb\n10\t20"],
  ['<div role="row"><b><span role="cell">10</span><span role="cell">20</span></b></div>', "10\n20"],
  ['<i style="display:table-cell">10</i><i style="display:table-cell">20</i>', "10\n20"],
  ["2<sup>n+1</sup>, x<sub>1</sub><sup>2</sup>, 10<sup>3</sup>5", "2^(n+1), x_1^2, 10^(3)5"],
  ['e<sup>x<sup>2</sup></sup> 10<span style="vertical-align: super">-3</span>', "e^(x^2) 10^(-3)"],
  ['20<a href="#"><sup>1</sup></a> 30<sup><a>[2]</a>,<a>3</a></sup> 40<sup>[<a>4</a>]</sup>', "20[1] 30[2],[3] 40[4]"],
  ['<a href="#">10<sup>3</sup> yen</a>', "10^3 yen"],
  ['<a><span class="tooltip-trigger">Source</span></a> <a>1<span class="tooltip">Guide</span></a>', "Source 1"],
  [`a ${MATHJAX_3} b ${MATHJAX_2}.`, "a x^2 b x^2."],
  ["<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac></math>", "(a+1)/2"],
  [katex.renderToString("x^2+y_1+z_a^b+\\frac{1}{2}", { output: "html" }), "x^2+y_1+z_a^b+ 1/2"],
  [`a${katex.renderToString("a<b", { displayMode: true })}b`, "a\na<b\nb"],
  ['<s> 5 </s>6 <del><p>a</p><p>b</p></del><del></del><i class="line-through">c</i>', "~~5~~ 6\n\n~~a\n\nb~~\n\n~~c~~"],
  ["<ol reversed><li>a<li hidden>h<li>b</ol>", "2. a\n1. b"],
  [
    '<ol type="A" start="26"><li>a<li>b<ol type="i"><li value="4">c<li></ol><li><ul><li>d</ul></ol>',
    "Z. a\nAA. b\n  iv. c\n  v.\nAB. d",
  ],
  ["<ul><li>a<ul><li>b<ul><li><p>c</ul></li><li></ul></li><li>d</ul>", "a\n  b\n\n    c\n\nd"],
  [
    "$19<sup>99</sup>, <sup>$</sup>5<sup>00</sup>, 1.299<sup>50</sup> €, $3.<sup>25</sup>",
    "$19.99, $5.00, 1.299,50 €, $3.25",
  ],
  ["$10<sup>99</sup> <i>$</i><i>19</i><i>.</i><sup>99</sup>", "$10.99 $19.99"],
  ["<ul><li>a<ul><li>b<br>c<pre>d\ne</pre></ul></ul>", "a\n  b\n  c\nd\ne"],
  [
    '<math><semantics><msup><mi>x</mi><mn>2</mn></msup><annotation encoding="text/plain">x squared</annotation></semantics></math>',
    "x^2",
  ],
  [
    'a<div class="!hidden">b</div><div class="md-code-block-banner">c</div><p class="mat-tooltip-trigger">d',
    "a\nc\n\nd",
  ],
  ["$10<sup>12</sup>, 2<sup>32</sup>, $1.50<sup>12</sup>", "$10^12, 2^32, $1.50^12"],
  ['<ul><li><input type="checkbox" checked disabled> a<li><input type="checkbox"> b</ul>', "[x] a\n[ ] b"],
  ["<table><tr><td><p>a</p><p>b</p><td>c<br>d<tr><td><td><ol><li>e<li>f</ol></table>g", "a b\tc d\n\t1. e 2. f\ng"],
  ['<ul class="menu"><li class="menu-item">Soup</ul><div class="audio">It plays well.</div>', "Soup\nIt plays well."],
  ['<p>Open the <span class="menu">File</span> tab. <span class="copy">Copy</span></p>', "Open the File tab."],
  [
    '<p>Export <img alt="❌"></p><button role="checkbox" aria-checked="true"><svg></svg></button>a',
    "Export ❌\n\n[x] a",
  ],
  ["<ul><li><span>👍</span></li></ul>", "👍"],
  ['$20<a href="a">1</a><a href="b">2</a>, 1998<span class="citation">3</span>', "$20[1][2], 1998[3]"],
  ['20<source-footnote><sup>1</sup></source-footnote> 5<sup class="cite"><a>1</a><a>2</a></sup>', "20[1] 5[1][2]"],
  ["<table><tr><td>Free<td><tr><td>Pro<td>20<td><tr><td><td>5<td></table>a", "Free\t\nPro\t20\t\n\t5\t\na"],
  ['20<span><a href="a"><span>3</span></a></span> 30<cite>4</cite> 40<i role="doc-noteref">5</i>', "20[3] 30[4] 40[5]"],
  ['50<i data-citation="6">6</i> 60<i class="source-chip">7</i> 1<b>0</b>', "50[6] 60[7] 10"],
  ['1<p style="opacity:0.0">a<p style="visibility:collapse">b<p style="max-height:0px;overflow:hidden">c', "1"],
  [
    '1<p class="overflow-hidden" style="height:0px">a<p style="grid-template-rows:0fr">b<p style="transform:scale(0)">c',
    "1",
  ],
  ['2<span popover>9</span><i style="font-size:0px">9</i><i style="font-size:0"><b class="big">0</b></i>', "20"],
  ["1<video>No video.</video><canvas><p>9</p></canvas><audio>9</audio>", "1"],
  ["<ruby>10<rp>(</rp><rt>2</rt><rp>)</rp></ruby>", "10(2)"],
  ['1998<b class="citation">3</b>', "1998[3]"],
  ['It is <span class="citation-3">20 yen</span>, see <a href="a">7</a>', "It is 20 yen, see 7"],
  [
    '<table><tr><th>a<th>b<th>c<tr><td rowspan="2">d<td>1<td>2<tr><td>3<td>4<tr><td colspan="2">e<td>5</table>',
    "a\tb\tc\nd\t1\t2\n\t3\t4\ne\t\t5",
  ],
  ['<table><tr><td>a<td><img alt="✅"></table>', "a\t✅"],
  [
    '$20<span><span data-testid="webpage-citation-pill"><a href="u"><span>Reuters</span></a></span></span>',
    "$20[Reuters]",
  ],
  ['<pre><div><i class="select-none">1</i>100</div></pre><i class="select-none">2</i>', "100\n2"],
  ['<pre><span class="linenumber">1</span>100 <span class="token warning">b</span></pre>', "100 b"],
  ['5<i style="visibility:hidden">0</i><i style="opacity: 0">0</i>', "5"],
  ['<div style="display:flex;gap:8px"><span>2</span><span>500</span></div>', "2 500"],
  [
    '<div class="flex justify-between"><span>2</span><span>500</span></div>a<span class="block">b</span>',
    "2 500\na\nb",
  ],
  [`5${katex.renderToString("2x")}`, "5 2x"],
  [`${katex.renderToString("x^2")}5`, "x^2 5"],
])("the text of %s", (inner, text) => {
  expect(capture(inner).value).toMatchObject({ extracted: text, status: "VALID" });
});

test.each(["template", "dialog", "details"])("a match in a closed %s is not picked", (name) => {
  const html = `<p class="m">Real</p><${name}><p class="m">Draft</p></${name}>`;
  expect(captureAnswer(html, { scope: ".m" }).value.extracted).toBe("Real");
});

test("a hidden draft is not picked", () => {
  const html = '<p class="m">Real</p><p class="m" style="display:none">Old</p><div hidden><p class="m">Older</p></div>';
  expect(captureAnswer(html, { scope: ".m" }).value.extracted).toBe("Real");
});

test.each([
  ['<div aria-busy="true"><p class="m">1</p></div>', "INVALID", "still-changing"],
  ['<div class="m"><p data-is-streaming="true">1</p></div>', "INVALID", "still-changing"],
  ['<div class="m"><div class="prose result-streaming">1</div></div>', "INVALID", "still-changing"],
  ['<div class="streaming-animation"><p class="m">1</p></div>', "INVALID", "still-changing"],
  ['<div class="m"><p>1</p>', "VALID", "page-cut-off"],
  ['<div class="m"><details><summary>Thoughts</summary>2</details>1</div>', "VALID", "folded"],
  ['<div class="m">Not <q class="m">1</q></div>', "VALID", "inner-match"],
  ['<div class="m">1<iframe src="a"></iframe></div>', "VALID", "frame-unread"],
  ['<div class="m">The best is <button>Kyoto</button>.</div>', "VALID", "removed"],
  ...[
    "It is <b><button>Paris</button></b> today.",
    "<button>Paris</button> is it.",
    "It is\n    <button>Paris</button>.",
    "<h2><button>Never</button></h2>Mix it.",
    'Pay <input value="250"> euros',
    "Pay <select><option>1<option>2</select> euros",
    "<p>Pay.</p><aside>Not on Sundays</aside>",
    '<p>Pay.</p><form><input readonly value="SAVE20"></form>',
    '<table><tr><th>a<tr role="button"><td>20</table>',
    '<p>Plans:</p><div role="button"><h3>Pro</h3></div>',
    '<p>Plans:</p><div role="button">It costs 20 euros.</div>',
    '<ul><li><span class="menu-name">Soup</span><span>5</span></ul>',
    '<ul><li><svg role="img" aria-label="No"></svg> Export</ul>',
    '<ul><li><i class="fa" aria-label="No"></i> Export</ul>',
    '<ul><li><button role="switch" aria-checked="false"></button> Export</ul>',
    '<table><tr><td>Export<td> <div> <i class="fa fa-check"></i> </div></table>',
    "<table><tr><td>Export<td> <div><svg></svg></div> </table>",
    '<p>The area is <img alt="r^2"> here</p>',
    "<p>Flow:</p><svg><g><text>Start</text></g></svg>",
    'See<x-a><template shadowrootmode="open">this</template></x-a>',
  ].map((inner) => [`<div class="m">${inner}</div>`, "VALID", "removed"]),
  ...[
    gridOf(`<div></div>${cell(2)}${cell(3)}`),
    'In 1998<span class="ml-1 rounded-full"><span>3</span></span>',
    '<span class="mr-1">2</span><span class="mr-1">500</span>',
    'It costs 20<a href="u">9to5mac</a>',
    "$19<sup>99</sup>",
    '<div role="table"><div role="cell">1</div><div role="cell">2</div></div>',
    '<div class="flex"><span>$19</span><span class="text-xs">99</span></div>',
    '<div class="grid grid-cols-2"><div></div><div>Pro</div><div>Price</div><div>20</div></div>',
    '<table aria-rowcount="90"><tr><td>1</table>',
  ].map((inner) => [`<div class="m">${inner}</div>`, "VALID", "layout-unclear"]),
])("%s is %s, with the warning %s", (html, status, code) => {
  const result = captureAnswer(html, { scope: ".m" });
  expect(result).toMatchObject({ value: { status }, diagnostics: [{ code, severity: "warning" }] });
});

test.each([
  PLACED_CELLS,
  '<p class="p">1<b>0</b> <span class="fade">2</span><span class="fade">0</span></p><pre>1<i class="n">0</i></pre>',
  '<p>a</p><button>Copy code</button><span class="copy">Copied!</span><button>Thought for 5s</button>',
  '<p>a</p><form><input type="hidden" value="1"><button>Send</button></form><svg><title>Icon</title></svg>',
  '<p>See <a href="u"><img alt="Favicon">Reuters</a><img alt=""></p>',
])("%s loses nothing that calls for a warning", (inner) => {
  expect(capture(inner).diagnostics.filter(({ severity }) => severity !== "info")).toEqual([]);
});

test("a formula that was written from how it looks is named", () => {
  expect([MATHJAX_3, MATHJAX_2].map((each) => codesOf(capture(each)))).toEqual([["math-without-tex"], []]);
});

test.each([
  [
    "<div><div><span>python</span><button>Copy</button></div><div><pre>a = 1\n\n</pre></div></div>",
    "```python\na = 1\n\n```",
  ],
  ['<pre><div>Python</div><button>Run</button><div class="cm-content">a</div></pre>', "```Python\na\n```"],
  ['1998<span class="citation">3</span>', "1998\\[3]"],
  [PLACED_CELLS, "| a | b | c |\n| - | - | - |\n| 1 | | 3 |\n| 4 | | 6 |\n| 7 | 8 | |"],
  [ARIA_TABLE, "| a | b |\n| - | - |\n| 10 | 20 |"],
  [UNSEEN_CELLS, "| a | b | c |\n| - | - | - |\n| | 1 | 2 |"],
  [LONG_SPANS, "| a | b |\n| - | - |\n| c | 1 |\n| | 2 |"],
  ["1<video><p>No video.</p></video>", "1"],
  ["<div>Run</div><pre>ls <code>-l</code></pre>", "Run\n\n```\nls -l\n```"],
  [
    "<table><caption>Prices</caption><tr><th>a<tr><td><p>b</p><ul><li>c</ul></table>",
    "Prices\n\n| a |\n| - |\n| b<br>• c |",
  ],
  ['<ol type="a"><li><b>x</b></ol>', '<ol type="a">\n\n<li value="1">\n\n**x**\n\n</li>\n\n</ol>'],
  ['<p style="white-space: pre-wrap">a\n  b</p>', "a\\\n\u00a0\u00a0b"],
  ["<p>$5 &lt;b&gt; *x* <kbd>K</kbd></p>", "\\$5 \\<b> \\*x\\* <kbd>K</kbd>"],
  [`<p>a</p>${katex.renderToString("x_1", { displayMode: true })}`, "a\n\n$$\nx_1\n$$"],
  ['<a href="u"><h2>a</h2><p>b</p></a>', "## [a](u)\n\n[b](u)"],
  ['<div class="cm-content"><div>a</div><div>  b</div></div>', "```\na\n  b\n```"],
  ['<img src="a.png" alt="a">', "![a](a.png)"],
  ["<table><thead><tr><td>a<td>b</thead><tr><td>1<td>2</table>", "| a | b |\n| - | - |\n| 1 | 2 |"],
  ["<table><tr><td></td><th>b<tr><th>1<td>2</table>", "| | b |\n| - | - |\n| 1 | 2 |"],
  ["<table><tr><th>a<td>1</table>", "| | |\n| - | - |\n| a | 1 |"],
  [
    "<table><tr><th><code>a|b</code><tr><td><code>a\\|b</code></table>",
    "| `a\\|b` |\n| - |\n| <code>a\\\\\\|b</code> |",
  ],
  ["<ul><li>a<ul><li>b</ul><li>c</ul><ul><li><hr></ul>", "- a\n  - b\n- c\n\n*\n  ---"],
  ["<b>許可。</b>次<b>a</b><b>b </b>c", "<strong>許可。</strong>次**ab** c"],
])("the Markdown of %s", (inner, markdown) => {
  expect(capture(inner, "markdown").value).toMatchObject({
    extracted: markdown,
    status: "VALID",
    extracted_as: "markdown",
  });
});

test("Markdown that is rendered and captured is the same document", () => {
  const extensions = [gfm(), math()];
  /** Without what HTML does not keep: positions, loose lists, and runs of space. */
  const documentOf = (markdown) =>
    JSON.stringify(
      fromMarkdown(markdown, { extensions, mdastExtensions: [gfmFromMarkdown(), mathFromMarkdown()] }),
      (key, value) =>
        /^(?:position|spread|data)$/.test(key)
          ? undefined
          : value?.type === "text"
            ? value.value.replace(/\s+/g, " ")
            : value,
    );
  fc.assert(
    fc.property(randomMarkdown, (markdown) => {
      const html = micromark(markdown, { extensions, htmlExtensions: [gfmHtml(), mathHtml()] });
      expect(documentOf(capture(html, "markdown").value.extracted)).toBe(documentOf(markdown));
    }),
  );
});

test("any markup gives Markdown that has all the letters of its text", () => {
  const tags =
    "p div b a|href=u ol|type=a ul li table tr td|colspan=9999999 th caption pre code sup del h2 dl dd details blockquote br".split(
      " ",
    );
  const unit = fc.constantFrom(
    "X",
    "Y",
    " ",
    ...tags.flatMap((tag) => [`<${tag.replace("|", " ")}>`, `</${tag.split("|")[0]}>`]),
  );
  const letters = (inner, as) => [...capture(inner, as).value.extracted.replace(/[^XY]/g, "")].sort();
  fc.assert(
    fc.property(
      fc.string({ unit, maxLength: 25, size: "max" }),
      (inner) => void expect(letters(inner, "markdown")).toEqual(letters(inner, "text")),
    ),
  );
});

test("deep and wide answers do not overflow the stack", () => {
  expect(capture(`<div>${"<p>a</p>".repeat(130_000)}</div>`, "markdown").value.extracted).toHaveLength(389_998);
  for (const tag of ["<blockquote>", "<b>", "<sup>", "<ol><li>"]) {
    const deep = `${tag.repeat(990 / tag.split("><").length)}a`;
    expect(capture(deep).value.extracted).toContain("a");
    const { ok, diagnostics } = capture(deep, "markdown");
    expect(ok || diagnostics[0].code === "too-deep").toBe(true);
  }
});

test("a comment, as React puts between texts, does not hide what stands before a citation", () => {
  expect(capture('It costs <!-- -->20<!-- --><a href="/s">1</a>.').value.extracted).toBe("It costs 20[1].");
});

test("an unknown form throws", () => {
  expect(() => capture("a", "md")).toThrow(RangeError);
});

test("a ragged table's Markdown grows with its cells", () => {
  const table = `<table><tr>${"<th>a".repeat(2000)}${"<tr><td>b".repeat(2000)}</table>`;
  expect(capture(table, "markdown").value.extracted.length).toBeLessThan(table.length);
});

test("any text and emphasis are read back as they were", () => {
  const signs = [..."ab1 *_~`$[]()!#>-+.|:\\=許。👍\u00a0", "&lt;", "&amp;", "amp;", "http://a.b", "www.a.b", "a@b.c"];
  const names = ["strong", "em", "del", "a", "code"];
  const { run } = fc.letrec((tie) => ({
    run: fc.array(tie("part"), { maxLength: 5 }).map((parts) => parts.join("")),
    part: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...signs, "<br>"),
      fc
        .tuple(fc.constantFrom(...names), tie("run"))
        .map(([name, inner]) =>
          name === "code"
            ? `<code>${inner.replace(/<.*?>/g, "")}</code>`
            : `<${name} href="u">${inner.replace(name === "a" ? /<\/?a\b.*?>/g : "", "")}</${name}>`,
        ),
    ),
  }));
  /** Each sign that is no space, with the tags around it. */
  const signsIn = (node, around = []) =>
    node.type === "text"
      ? [...node.data.replace(/\s/g, "")].map((sign) => `${sign} ${names.filter((name) => around.includes(name))}`)
      : (node.children ?? []).flatMap((child) => signsIn(child, [...around, node.name]));
  const frames = ["<p>@</p>", "<h2>@</h2>", "<ul><li>a<ul><li>@</ul></ul>", "<table><tr><td>@<td>b</table>"];
  fc.assert(
    fc.property(fc.constantFrom(...frames), run, (frame, inner) => {
      const html = frame.split("@").join(inner);
      const { extracted } = capture(html, "markdown").value;
      const again = micromark(extracted, {
        allowDangerousHtml: true,
        extensions: [gfm(), math()],
        htmlExtensions: [gfmHtml(), mathHtml()],
      });
      expect(signsIn(parseDocument(again)), extracted).toEqual(signsIn(parseDocument(html)));
    }),
  );
});

test("all gives each answer of a conversation, and the command a file for each", () => {
  const page = '<div class="a">One <div class="a">part</div></div><div class="a"><button>Stop</button></div>';
  const { value, diagnostics } = captureAnswer(page, { scope: ".a", pick: "all" });
  expect(value.map(({ extracted, reason }) => [extracted, reason])).toEqual([
    ["One\npart", "ok"],
    ["", "empty"],
  ]);
  expect(diagnostics[0]).toMatchObject({ code: "empty", path: [1] });
  expect(captureAnswer(page, { scope: "p", pick: "all" }).value).toMatchObject([{ reason: "scope-not-found" }]);

  const cwd = scratch({ "page.html": page });
  const args = "capture page.html --scope .a --case c --question Q --pick all --as markdown --out a.md".split(" ");
  expect(runBuilt("answer-md", args, { cwd }).stdout).toBe("a-1.md: VALID (ok)\na-2.md: INVALID (empty)\n");
  expect(parseAnswer(readFileSync(join(cwd, "a-1.md"), "utf8")).value.frontmatter).toMatchObject({
    question_id: "Q-1",
    extracted_as: "markdown",
  });
});

test("a VALID file keeps the warnings of its own capture", () => {
  const cwd = scratch({ "page.html": '<div class="a">One</div><div class="a">It costs 2' });
  runBuilt("answer-md", "capture page.html --scope .a --case c --question Q --pick all --out a.md".split(" "), { cwd });
  const rows = runBuilt("answer-md", ["export", "."], { cwd }).stdout.trim().split("\n");
  expect(rows.map((row) => JSON.parse(row).capture_warnings)).toEqual([undefined, ["page-cut-off"]]);
});
