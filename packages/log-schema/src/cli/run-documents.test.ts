import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@tooling/testing";
import { send } from "@tooling/testing/model-server";
import { expect, test } from "vitest";
import { call, PIXEL, read, serveAnswers } from "./run.test-helpers.js";

const yaml = (cases, more = "", prompt = "Read {{input}} as {{schema}}") =>
  `cases: ${cases}\nschema: { type: object }\nmodel: m\nvariants: { a: { prompt: "${prompt}" } }\n${more}`;
const TOTAL = '{"total": 5}';
const dataUrl = `data:image/png;base64,${PIXEL.toString("base64")}`;

test("an image and a PDF are content parts, and a file of no known kind is named", async () => {
  const files = {
    "c/a.JPG": PIXEL,
    "c/b.pdf": "%PDF-1.4 text",
    "c/c.docx": "PK text",
    "c/d.png": "text",
    "c/e.txt": "5",
    "c/e.png": PIXEL,
  };
  const answers = Object.fromEntries([..."abcde"].map((name) => [`c/${name}.json`, TOTAL]));
  const [cwd, { flags, asked }] = [
    scratch({ "e.yaml": yaml("c"), ...files, ...answers }),
    await serveAnswers(() => TOTAL),
  ];
  const { status, stderr } = await call(cwd, "run", "e.yaml", ...flags, "--concurrency", "1");
  expect([status, stderr]).toEqual([1, expect.stringMatching(/c.docx bad-case.*\n.*d.png bad-case/)]);
  const around = (part) => [{ type: "text", text: "Read" }, part, { type: "text", text: 'as {"type":"object"}' }];
  expect(asked.map(({ messages }) => messages[0].content)).toEqual([
    around({ type: "image_url", image_url: { url: dataUrl } }),
    around({
      type: "file",
      file: { filename: "document.pdf", file_data: `data:application/pdf;base64,${btoa("%PDF-1.4 text")}` },
    }),
    'Read 5 as {"type":"object"}',
  ]);
});

test("documents and answers may lie in two folders, and are not paid for again when they move", async () => {
  const files = { "d/img/1.png": PIXEL, "d/key/1.json": TOTAL, "d/box/1.csv": "1,2" };
  const cwd = scratch({
    "one.yaml": yaml("d"),
    "e.yaml": yaml("{ documents: d/img, answers: d/key }", "", "Read it."),
    ...files,
  });
  expect((await call(cwd, "run", "one.yaml", "--dry-run")).stderr).toContain("documents: FOLDER");
  const { flags, asked } = await serveAnswers(() => TOTAL);
  expect((await call(cwd, "run", "e.yaml", ...flags)).status).toBe(0);
  expect(asked[0].messages[0].content.map(({ type }) => type)).toEqual(["image_url", "text"]);
  const moved = scratch({});
  cpSync(cwd, moved, { recursive: true });
  rmSync(join(cwd, "d"), { recursive: true });
  expect((await call(moved, "run", "e.yaml")).status).toBe(0);
  await call(moved, "summarize", "e-logs", "--values", "--out", "s.html");
  for (const page of ["e.html", "s.html"]) expect(read(moved, page)).toContain(dataUrl);
});

test.each([{ total: 5 }, { total: null }])(
  "an image with a secret in it is shown only on request: %j",
  async (expected) => {
    const line = JSON.stringify({ file: "a.png", expected });
    const cwd = scratch({ "e.yaml": yaml("c.jsonl", "secret: [total]"), "c.jsonl": line, "a.png": PIXEL });
    await call(cwd, "run", "e.yaml", ...(await serveAnswers(() => TOTAL)).flags);
    await call(cwd, "run", "e.yaml", "--show-secrets", "--out", "all.html");
    expect(["e.html", "all.html"].map((page) => read(cwd, page).includes(dataUrl))).toEqual([false, true]);
  },
);

test("a PDF that the server refuses says what to do", async () => {
  const cwd = scratch({ "e.yaml": yaml("c"), "c/a.pdf": "%PDF-1.4", "c/a.json": TOTAL });
  const { flags } = await serveAnswers((_, response) =>
    send(response, 400, { error: { message: "unsupported content type" } }),
  );
  expect((await call(cwd, "run", "e.yaml", ...flags)).stderr).toMatch(/unsupported content type.*PDF.*pdftoppm/);
});

test.each([
  ['system: "{{input}}"', "cannot hold an image"],
  ['settings: { response_format: { schema: "{{schema}}" } }', "structured: true"],
  ["settings: { guided_json: {{schema}} }", "structured: true"],
  ["structured: true\nsettings: { response_format: {} }", "either structured"],
  ["api_key_env: sk-abc123", "not the key itself"],
  ["base_url: localhost:8080", "an address such as"],
])("%s is refused with its line", async (more, words) => {
  const cwd = scratch({ "e.yaml": yaml("c", more), "c/a.png": PIXEL, "c/a.json": TOTAL });
  const { status, stderr } = await call(cwd, "run", "e.yaml", "--dry-run");
  expect([status, stderr]).toEqual([1, expect.stringMatching(new RegExp(`^e.yaml:5 .*${words}`))]);
  expect(stderr).not.toContain("abc123");
});

test("a map of names to types is told to be no JSON Schema", async () => {
  const cwd = scratch({
    "e.yaml": yaml("c").replace("{ type: object }", "{ total: number }"),
    "c/a.png": PIXEL,
    "c/a.json": TOTAL,
  });
  const { stderr } = await call(cwd, "run", "e.yaml", "--dry-run");
  expect(stderr).toContain('it is not a JSON Schema. One starts with "type".');
});
