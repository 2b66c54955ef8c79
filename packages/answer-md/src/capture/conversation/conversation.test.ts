import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { codesOf, runBuilt, scratch } from "@tooling/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseAnswer } from "../../index.js";
import { captureConversation } from "../index.js";

/** Each product's question, its answer, and its sign of writing. */
const PAGES = {
  ChatGPT: [
    (text) =>
      `<article data-turn="user"><h5 class="sr-only">You said</h5><div data-message-author-role="user">${text}</div></article>`,
    (text) =>
      `<article data-turn="assistant"><div data-message-author-role="assistant"><p>${text}</p></div><div><button data-testid="copy-turn-action-button"></button>2/2</div></article>`,
    '<button data-testid="stop-button"></button>',
  ],
  Claude: [
    (text) =>
      `<div data-test-render-count="1"><i>AB</i><div data-testid="user-message">${text}</div><span>Feb 7</span></div>`,
    (text) =>
      `<div data-is-streaming="false"><div class="font-claude-response"><div class="row-start-1"><button class="group/status"></button><p class="standard-markdown" style="opacity:0">Hm</p></div><div class="row-start-2"><div class="row-start-1"><p class="standard-markdown">${text}</p></div></div></div></div>`,
    '<div data-is-streaming="true"></div>',
  ],
  Gemini: [
    (text) => `<user-query><span class="cdk-visually-hidden">You said</span>${text}</user-query>`,
    (text) =>
      `<model-response><model-thoughts>Hm</model-thoughts><message-content>${text}</message-content></model-response>`,
    '<button class="send-button stop"></button>',
  ],
  Perplexity: [
    (text) => `<h1 class="group/query">${text}</h1>`,
    (text) => `<div id="markdown-content-0">${text}</div>`,
    '<button data-testid="stop-generating-response-button"></button>',
  ],
  Grok: [
    (text) => `<div id="response-1" class="items-end"><div class="message-bubble">${text}</div></div>`,
    (text) =>
      `<div id="response-2" class="items-start"><div class="message-bubble"><div class="thinking-container">Hm</div><p class="response-content-markdown">${text}</p></div></div>`,
    '<button aria-label="Stop model response"></button>',
  ],
};
const PROSE = "This sentence is long enough to be missed.";
const turnsOf = ({ value }) => value.turns.map(({ role, extracted, reason }) => `${role} ${extracted} ${reason}`);
const warningsOf = ({ diagnostics }) =>
  diagnostics.filter(({ severity }) => severity === "warning").map(({ code, path }) => `${code} ${path}`);

describe.each(Object.entries(PAGES))("%s", (product, [ask, answer, writing]) => {
  const page = ask("A?") + answer("a") + ask("B?") + answer("b");

  test("gives its turns in order, without controls or reasoning", () => {
    const captured = captureConversation(`<p>${PROSE}</p>${page}<p>${PROSE}</p>`);
    expect([captured.value.product, warningsOf(captured)]).toEqual([product, []]);
    expect(turnsOf(captured)).toEqual(["question A? ok", "answer a ok", "question B? ok", "answer b ok"]);
    expect(captured.value.turns[1].reasoning).toBe(answer("").includes("Hm") ? "Hm" : undefined);
  });

  test("tells that its last answer is being written", () => {
    expect(captureConversation(page + writing).value.turns.map(({ reason }) => reason)).toEqual([
      "ok",
      "ok",
      "ok",
      "still-changing",
    ]);
  });

  test("tells of an answer whose markup has changed", () => {
    const captured = captureConversation(`${ask("A?")}<new-answer>${PROSE}</new-answer>${ask("B?")}${answer("b")}`);
    expect(warningsOf(captured)).toEqual(["unpaired-turn 0", "stray-text 1"]);
  });
});

const [ask, answer] = PAGES.Claude;

test("prose in a new part of an answer is kept, and a panel at the side is named", () => {
  const changed = answer("a").replace('<div class="row-start-2">', `<p>${PROSE}</p>$&`);
  const captured = captureConversation(
    `${ask("A?")}${changed}<div class="font-claude-response"><p class="standard-markdown">${PROSE}</p></div>`,
  );
  expect(turnsOf(captured)).toEqual(["question A? ok", `answer ${PROSE}\n\na ok`]);
  expect(captured.diagnostics.map(({ message }) => message).join("\n")).toMatch(
    /It was kept: "This.*\n.*was left out: "This/,
  );
});

test("a question that is only a pasted text is an empty turn, which names it", () => {
  const tile = `<div data-test-render-count="1"><div class="flex-wrap"><div data-testid="file-thumbnail"><button>${PROSE}</button></div></div>Feb 7</div>`;
  const captured = captureConversation(tile + answer("a"));
  expect([turnsOf(captured), warningsOf(captured)]).toEqual([
    ["question  empty", "answer a ok"],
    ["empty 0", "removed 0"],
  ]);
});

test("prose in several tags, and what is attached to the first question, are missed too", () => {
  const first = ask("A?").replace(
    "<i>",
    `<div class="flex-wrap"><div data-testid="file-thumbnail"><button>${PROSE}</button></div></div><i>`,
  );
  const captured = captureConversation(`${first}Here <b>is some</b> prose <i>of no</i> turn${answer("a")}`);
  expect([captured.value.turns.length, warningsOf(captured)]).toEqual([2, ["stray-text 0", "stray-text 1"]]);
});

test("the page's own numbers tell which question an answer is to", () => {
  const [q, a, writing] = PAGES.ChatGPT;
  const numbered = (write, number) => write("x").replace("<article", `$& data-testid="conversation-turn-${number}"`);
  const turns = [
    numbered(q, 1),
    numbered(a, 2),
    numbered(a, 3),
    numbered(q, 4),
    numbered(a, 9),
    numbered(q, 10),
    writing,
  ];
  const captured = captureConversation(turns.join(""));
  expect(captured.value.turns.map(({ question }) => question)).toEqual([
    undefined,
    0,
    0,
    undefined,
    undefined,
    undefined,
  ]);
  expect(warningsOf(captured)).toEqual(["unpaired-turn 2", "unpaired-turn 4", "still-changing 5", "unpaired-turn 5"]);
});

test("a panel of reasoning before an answer is that answer's, and a question is no heading", () => {
  const products = [{ name: "Mine", question: "h1", answer: "p", reasoning: "div" }];
  const { value } = captureConversation("<h1>A?</h1><div>Hm</div><p>a</p>", { products, as: "markdown" });
  expect(value.turns).toMatchObject([{ extracted: "A?" }, { extracted: "a", reasoning: "Hm" }]);
});

test("a page that is too deep to search is refused", () => {
  expect(codesOf(captureConversation(`${"<div>".repeat(20_000)}a`, { maxDepth: 1e5 }))).toEqual(["too-deep"]);
});

const OTHER = `<nav class="side">${PROSE}</nav><main class="flex">${[1, 2].map((n) => `<div class="flex me">Q${n}</div><div class="flex reply"><p>${n}. ${PROSE}</p></div>`).join("")}</main>`;
const MINE = { name: "Mine", question: ".me", answer: ".reply" };

test("an unknown page is refused with its likeliest selectors, and a user's row reads it", () => {
  const { ok, diagnostics } = captureConversation(OTHER);
  expect([ok, diagnostics[0].code, diagnostics[1].message]).toEqual([
    false,
    "unknown-page",
    `The selector .reply matches 2 elements. The last gives "2. ${PROSE}".`,
  ]);
  expect(captureConversation(OTHER, { products: [MINE] }).value).toMatchObject({
    product: "Mine",
    turns: { length: 4 },
  });
  expect(codesOf(captureConversation(OTHER, { products: [{ ...MINE, writing: "[" }] }))).toEqual(["bad-selector"]);
});

test("prose between any turns is in a capture or in a warning", () => {
  const part = fc.constantFrom(
    ask,
    answer,
    (text) => text,
    (text) => `<p>${text}</p>`,
    (text) => `<div>${text}`,
    () => "</div>",
  );
  fc.assert(
    fc.property(fc.array(part), (parts) => {
      const written = parts.map((write, at) => write(` N${at}x one two three four five. `));
      const { value, diagnostics } = captureConversation(ask("A?") + written.join("<hr>") + answer("z"));
      const captured = value.turns.map(({ extracted }) => extracted).join();
      const isAllCaptured = (written.join().match(/N\d+x/g) ?? []).every((word) => captured.includes(word));
      expect(diagnostics.some(({ code }) => code === "stray-text")).toBe(!isAllCaptured);
    }),
  );
});

test("the command writes a file for each answer, with its question", () => {
  const cwd = scratch({
    "chat.html": ask("A: 1?") + answer("a") + answer("b") + ask("x".repeat(70_000)) + answer("c"),
    "other.html": OTHER,
    "mine.json": JSON.stringify(MINE),
  });
  const run = (...args) => runBuilt("answer-md", ["capture", ...args], { cwd });
  const frontmatterOf = (file) => parseAnswer(readFileSync(join(cwd, file), "utf8")).value.frontmatter;
  expect(run("chat.html")).toMatchObject({
    status: 0,
    stdout: "chat-1.md: VALID (ok)\nchat-2.md: VALID (ok)\nchat-3.md: VALID (ok)\n",
  });
  expect(frontmatterOf("chat-1.md")).toMatchObject({
    case_id: "chat",
    question_id: "Q-1",
    product: "Claude",
    question_text: "A: 1?",
  });
  expect(frontmatterOf("chat-2.md")).not.toHaveProperty("question_text");
  expect([frontmatterOf("chat-2.md").capture_warnings, frontmatterOf("chat-3.md").question_warnings]).toEqual([
    ["unpaired-turn"],
    ["question-cut"],
  ]);
  expect(run("chat.html").status).toBe(1);

  expect(run("other.html")).toMatchObject({ status: 1, stderr: expect.stringContaining(".reply") });
  expect(readdirSync(cwd)).toHaveLength(6);
  expect(run("other.html", "--product", "mine.json", "--pick", "first").stdout).toContain("question_text: Q1");
  expect(run("other.html", "--product", "chat.html").status).toBe(2);
});
