// The reader beside gray-matter and a split on headings; capture beside the bare parse of its page by htmlparser2,
// and Markdown beside turndown.
import { formatAnswer, parseAnswer } from "@kit/answer-md";
import { captureAnswer } from "@kit/answer-md/capture";
import { unwrap } from "@kit/core";
import { measure, ms, printTable, times } from "@tooling/bench";
import matter from "gray-matter";
import { parseDocument } from "htmlparser2";
import Turndown from "turndown";

const flat = (text: string): string => Buffer.from(text).toString();
const frontmatter = { case_id: "007", question_id: "Q1", generated_at: "2026-03-04T09:30:00Z", version: "v0.1r" };
const fileOf =
  (line: string) =>
  (size: number): string =>
    flat(
      unwrap(
        formatAnswer({
          frontmatter,
          extracted: line.repeat(size / Buffer.byteLength(line)),
          raw: null,
          status: "VALID",
          reason: "ok",
          dom_anchor: "div",
        }),
      ),
    );
const content =
  '<p class="mb-2">A permit lasts <b>one year</b>, and can be renewed at the town hall or by post.</p><ul><li>Bring your licence.</li></ul>';
const message = (inner: string): string =>
  `<div class="message bot">${inner}<button class="icon"><svg><path d="M0 0h24v24H0z"/></svg>Copy</button></div>`;
// With options, gray-matter does not answer from its cache.
const read = [parseAnswer, (text: string) => matter(text, {}).content.split(/^# /m)] as const;
const capture = [
  (html: string) => captureAnswer(html, { scope: ".message.bot" }),
  (html: string) => parseDocument(html),
] as const;

const jobs: Record<string, readonly [(size: number) => string, (text: string) => unknown, (text: string) => unknown]> =
  {
    "Read, English": [fileOf("A permit lasts one year, and can be renewed.\n"), ...read],
    "Read, Japanese with emoji": [fileOf("許可の有効期間は一年で、更新することができます 👍\n"), ...read],
    "Capture the last of many answers": [(size) => flat(message(content.repeat(10)).repeat(size / 1500)), ...capture],
    "Capture a page that is one answer": [(size) => flat(message(content.repeat(size / content.length))), ...capture],
  };
printTable(
  "1 MB",
  Object.entries(jobs).map(([Job, [make, kit, peer]]) => {
    const [small, large] = [make(1e6), make(1e7)];
    const took = measure({ kit: () => kit(small), peer: () => peer(small) });
    const grown = measure({ kit: () => kit(large) }, 3);
    return {
      Job,
      Kit: ms(took.kit),
      "Kit ÷ peer": times(took.kit / took.peer),
      "10 MB ÷ 1 MB": times(grown.kit / took.kit),
    };
  }),
);

const turndown = new Turndown();
const markdown = (html: string): unknown => captureAnswer(html, { scope: ".message.bot", as: "markdown" });
const answerOf = (size: number): string => flat(message(content.repeat(size / content.length)));
printTable(
  "Markdown of one answer",
  [1e4, 1e5].map((size) => {
    const [small, large] = [answerOf(size), answerOf(10 * size)];
    const took = measure({ kit: () => markdown(small), peer: () => turndown.turndown(small) });
    const grown = measure({ kit: () => markdown(large) }, 3);
    return {
      Size: `${size / 1000} KB`,
      Kit: ms(took.kit),
      "Kit ÷ turndown": times(took.kit / took.peer),
      "Ten times the size": times(grown.kit / took.kit),
    };
  }),
);
