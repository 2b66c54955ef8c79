// The answers that `capture` writes: the matches of a selector, or those of a conversation with their questions.
import { type Diagnostic, ok, type Result } from "@kit/core";
import { captureEach, combine } from "../capture/capture-answer.js";
import { asConversation, type ConversationOptions, transcribe } from "../capture/conversation/capture-conversation.js";
import { type AnyPick, type Capture, picked, refuse } from "../capture/options.js";

/** So that the frontmatter stays within its limit. */
const LONGEST_QUESTION = 20_000;

export interface Found {
  readonly capture: Capture;
  readonly diagnostics: readonly Diagnostic[];
  /** More keys for its frontmatter. */
  readonly about?: object;
}

export function byScope(html: string, options: AnyPick): Result<Found[]> {
  const results = captureEach(html, options);
  const all = combine(results, options);
  const found = results.flatMap((each) => (each.ok ? { capture: each.value, diagnostics: each.diagnostics } : []));
  return all.ok ? ok(found, all.diagnostics) : all;
}

export function inConversation(html: string, options: ConversationOptions, pick: AnyPick["pick"]): Result<Found[]> {
  const transcript = transcribe(html, options);
  if (!transcript.ok) return transcript;
  const { product, turns } = transcript.value;
  const told: Diagnostic[] = [...asConversation(transcript).diagnostics];
  const answers = turns.flatMap(
    ({ turn: { role, question: at = -1, reasoning: _, ...capture }, diagnostics }): Found[] => {
      if (role !== "answer") return [];
      const asked = turns[at];
      if (!asked) return [{ capture, diagnostics, about: { product } }];
      const { extracted } = asked.turn;
      const warnings = warningsIn(asked.diagnostics);
      if (extracted.length > LONGEST_QUESTION) {
        const message = `The file holds the first ${LONGEST_QUESTION} of this question's ${extracted.length} characters.`;
        told.push({ code: "question-cut", severity: "warning", message, path: [at] });
        warnings.push("question-cut");
      }
      const question_text = extracted.slice(0, LONGEST_QUESTION).replace(/\p{Surrogate}$/u, "");
      return [
        {
          capture,
          diagnostics,
          about: { product, question_text, ...(warnings.length > 0 && { question_warnings: warnings }) },
        },
      ];
    },
  );
  const wanted = picked(answers, pick);
  if (wanted.length > 0) return ok([...wanted], told);
  return refuse(
    "scope-not-found",
    answers.length > 0
      ? `The page has only ${answers.length} answers.`
      : `No answer of ${product} was found beside its questions.`,
  );
}

export function warningsIn(diagnostics: readonly Diagnostic[]): string[] {
  return [...new Set(diagnostics.flatMap(({ severity, code }) => (severity === "warning" ? code : [])))];
}
