// Keeps a text within a number of tokens.
import type { TokenCounter } from "@kit/core";
import type { Brief } from "./render-brief.js";

/** Text longer than this is counted from samples. */
const COUNTED_WHOLE = 20_000;
const SAMPLES = 20;
const SAMPLE_LENGTH = 400;

/** The longest form that fits. Doubling first keeps the work in proportion to the budget. */
export function longestFitting({ render, lastStep, lastResorts }: Brief, fits: (text: string) => boolean): string {
  let fitting = -1;
  let tooMuch = 0;
  while (tooMuch <= lastStep && fits(render(tooMuch))) {
    fitting = tooMuch;
    tooMuch = tooMuch === lastStep ? lastStep + 1 : Math.min(lastStep, 2 * tooMuch + 1);
  }
  // The whole text has no note of what was left out, so it can fit where a shorter one does not.
  if (fitting < lastStep && lastStep <= 2 * tooMuch + 2 && fits(render(lastStep))) return render(lastStep);
  while (tooMuch - fitting > 1) {
    const middle = Math.floor((fitting + tooMuch) / 2);
    if (fits(render(middle))) fitting = middle;
    else tooMuch = middle;
  }
  return fitting >= 0 ? render(fitting) : (lastResorts.find(fits) ?? "");
}

export function sampledTokens(texts: readonly string[], count: TokenCounter): number {
  const length = texts.reduce((sum, text) => sum + text.length, 0);
  if (length <= COUNTED_WHOLE) return count(texts.join(""));
  let sample = "";
  let next = 0;
  for (const text of texts) {
    for (; next < text.length; next += length / SAMPLES) sample += text.slice(next, next + SAMPLE_LENGTH);
    next -= text.length;
  }
  return Math.round((count(sample) * length) / sample.length);
}
