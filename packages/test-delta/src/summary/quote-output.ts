// What tests print is data: it goes into code spans and fences that it cannot close.
import { fenceFor } from "@kit/core";

const CONTROL = /[\0-\x08\v-\x1f\x7f-\x9f]/g;

/** On one line, cut to `maxLength`. */
export function span(text: string, maxLength = 500): string {
  const clipped = text.length > maxLength ? `${text.slice(0, maxLength).toWellFormed()}…` : text;
  const line = /[\0-\x1f\x7f-\x9f]/.test(clipped) ? clipped.replace(CONTROL, "").replace(/\s*\n\s*/g, " ⏎ ") : clipped;
  const fence = fenceFor(line, 1);
  return fence.length > 1 || !line ? `${fence} ${line} ${fence}` : `\`${line}\``;
}

export function block(text: string): string {
  // Backticks with a control character between them are one run once it is gone.
  const shown = text.replace(CONTROL, "").trimEnd();
  const fence = fenceFor(shown);
  return `${fence}\n${shown}\n${fence}`;
}
