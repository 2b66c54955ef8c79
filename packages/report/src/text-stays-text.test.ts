import { runsOf } from "@tooling/testing";
import { parse as parseCsv } from "csv-parse/sync";
import fc from "fast-check";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { parse } from "parse5";
import { expect, test } from "vitest";
import { renderReport } from "./index.js";
import { everySection, HOSTILE } from "./samples.test-data.js";

const fromMarkdown = (markdown) =>
  micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
const squeeze = (text) => text.replace(/\s+/g, " ").trim();

/** The elements of a page, but for line breaks, code spans and the wrapper of a long cell, and its text. */
function readBack(html) {
  const tags = [];
  let text = "";
  (function walk(node) {
    if (node.nodeName === "#text") text += node.value;
    else if (node.nodeName === "br") text += "\n";
    else if (node.nodeName !== "code" && node.attrs?.[0]?.value !== "long")
      tags.push([node.nodeName, ...(node.attrs ?? []).map(({ name }) => name)].join());
    for (const child of node.childNodes ?? []) walk(child);
  })(parse(html));
  return { tags, text: squeeze(text) };
}

function expectText(hostile) {
  const unnumbered = (report) => ({
    ...report,
    sections: report.sections.map(({ start_line, marked_line, ...section }) => section),
  });
  for (const render of [
    (report) => fromMarkdown(renderReport(report, "md")),
    (report) => renderReport(report, "html"),
  ]) {
    const plain = readBack(render(unnumbered(everySection(() => "zq"))));
    const filled = readBack(render(unnumbered(everySection(() => hostile))));
    expect(filled.tags).toEqual(plain.tags);
    expect(filled.text.replace(/\s/g, "").toLowerCase()).toBe(
      plain.text
        .replaceAll("zq", () => hostile)
        .replace(/\s/g, "")
        .toLowerCase(),
    );
  }
}

test.each(HOSTILE)("%j stays text in Markdown and HTML", expectText);

test("so does any mix of markup", () => {
  const unit = fc.constantFrom(..."`*_[]()<>|~&$#@!\\:-+=.1aw \n\t", "www.", "http://", "```", "<br>", "    ");
  fc.assert(
    fc.property(
      fc.string({ unit, minLength: 1 }).filter((text) => text.trim() !== ""),
      expectText,
    ),
    { numRuns: runsOf(60) },
  );
});

test.each([...HOSTILE, "+1", "-1", "@a", "\tb", "\rc", 'say "a", b'])("%j stays one inert cell in CSV", (hostile) => {
  const report = everySection(() => hostile);
  const inert = /^[=+\-@\t\r]/.test(hostile) ? `'${hostile}` : hostile;
  const [finding] = parseCsv(renderReport(report, "csv"), { columns: true });
  expect(finding).toMatchObject({
    file: inert,
    function: inert,
    message: inert,
    rules: inert,
    code_excerpt: inert,
    line: "10",
  });
  const table = parseCsv(
    renderReport({ title: "", sections: report.sections.filter(({ kind }) => kind === "table") }, "csv"),
  );
  expect(table).toEqual([
    [inert, inert],
    [inert, "10"],
    [inert, "-1.5"],
    [inert, "9"],
  ]);
  expect(parseCsv(renderReport(report, "csv", { table: "summary" }))).toContainEqual([
    inert,
    inert,
    "0.82",
    "0.74",
    "0.9",
  ]);
});

test("CSV has CRLF, and a byte order mark on request", () => {
  expect(
    renderReport({ title: "", sections: [{ kind: "table", columns: ["a"], rows: [[false]] }] }, "csv", { bom: true }),
  ).toBe("\ufeffa\r\nfalse\r\n");
});

test("a mention is not left for GitHub to link, and a control character is shown", () => {
  expect(renderReport({ title: "@team #12 \x1b", sections: [] }, "md")).toBe("# `@team` `#12` ␛\n");
});
