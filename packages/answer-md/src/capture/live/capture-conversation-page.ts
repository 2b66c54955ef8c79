import { ok, type Result } from "@kit/core";
import {
  asConversation,
  type Conversation,
  type ConversationOptions,
  flawed,
  transcribe,
} from "../conversation/capture-conversation.js";
import type { CaptureCode } from "../options.js";
import { FRAME_UNREAD, hasBegun } from "./capture-page.js";
import { holdsUnreadFrame, type LiveAnswer, type LivePage } from "./read-page.js";
import { type Progress, type WaitOptions, watch } from "./watch.js";

export interface ConversationPageOptions extends ConversationOptions, WaitOptions {}

/** Waits until the last question has its whole answer, and captures every turn as it is shown. */
export async function captureConversationPage(
  page: LivePage,
  options: ConversationPageOptions = {},
): Promise<Result<Conversation, CaptureCode>> {
  const { until, quietMs, timeoutMs } = options;
  const request = { scope: "body", pick: "first", keepsBusyMarks: true, until, quietMs, timeoutMs } as const;
  const watched = await watch("captureConversationPage", page, request, (bodies) => progressOf(bodies, options));
  if (!watched.ok) return watched;
  const { answers: bodies, timedOut } = watched.value;
  const transcript = transcribe(bodies[0]?.html ?? "", options);
  if (!transcript.ok) return transcript;
  const { product, turns } = transcript.value;
  const judged = turns.map((each, at) => {
    if (timedOut && at === turns.length - 1) return flawed(each, "still-changing", timedOut);
    return holdsUnreadFrame(each.turn.raw) ? flawed(each, "frame-unread", FRAME_UNREAD) : each;
  });
  return asConversation(ok({ product, turns: judged }));
}

function progressOf([body]: readonly LiveAnswer[], options: ConversationOptions): Result<Progress, CaptureCode> {
  const html = body?.html ?? "";
  const transcript = transcribe(html, { ...options, as: "text" });
  // A page that is not known may still be loading.
  if (!transcript.ok)
    return transcript.diagnostics[0]?.code === "unknown-page"
      ? ok({ text: html, isWholeIfQuiet: true, isWholeIfSigned: true })
      : transcript;
  const turns = transcript.value.turns.map(({ turn }) => turn);
  const isWritten = transcript.value.turns.every(({ diagnostics }) =>
    diagnostics.every(({ code }) => code !== "still-changing"),
  );
  const last = turns.at(-1);
  return ok({
    text: JSON.stringify(turns.map(({ extracted, reasoning }) => [extracted, reasoning])),
    isWholeIfQuiet: isWritten && last?.role === "answer" && hasBegun(last),
    isWholeIfSigned: isWritten,
  });
}
