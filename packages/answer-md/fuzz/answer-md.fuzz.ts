import { equal } from "node:assert";
import { readFileSync } from "node:fs";
import { unwrap } from "@kit/core";
import type { Target } from "@tooling/fuzz";
import { formatAnswer, parseAnswer } from "../src/index.js";

const files = ["answer-v0.1r.md", "answer-v0.1r-markdown.md"].map((name) =>
  readFileSync(`compatibility/fixtures/${name}`, "utf8"),
);
const inTestkitForm = [
  "---\nschema_version: v0.1r+\nresult_status: SUCCESS\nresult_reason: none\naborted_run: false\n---",
  "## Question\n\nHow long?",
  "## Answer (Extracted)\n\n```text\nA year.\n```",
  "## Answer (Raw)\n\n```text\nA year.\n```",
  "## Citations (As Displayed)\n\n- (none)",
  "## Observation Notes (Optional)\n\n- (none)",
  "## Metadata (Observed)\n\n- extracted_status: VALID\n",
].join("\n\n");
const sample = unwrap(parseAnswer(files[0] as string));

export const target: Target = {
  seeds: [...files, ...files.map((file) => file.replaceAll("\n", "\r\n")), inTestkitForm],
  check(text) {
    const read = parseAnswer(text);
    if (read.ok) formatAnswer(read.value);
    // Any text comes back as an answer, even one that is such a file itself.
    const written = formatAnswer({ ...sample, extracted: text });
    if (written.ok) equal(unwrap(parseAnswer(written.value)).extracted, text);
  },
};
