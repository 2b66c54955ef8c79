import type { Failure, TestCase } from "../test-run.js";

const VARIABLE =
  /0x[\da-f]+|\b[\da-f]{8}-[\da-f-]{27}\b|\b[\da-f]{12,}\b|(?<![\w.])(?:\/[\w.@-]+){2,}|(?<![a-z_\d])\d+(?:[.:-]\d+)*/gi;

/** The type and the message's first line, without numbers, addresses, ids and paths. */
export function patternOf(failure: Failure | undefined): string {
  const { type = "", message = "" } = failure ?? {};
  const line = message.slice(0, 200).split("\n", 1)[0] ?? "";
  return [type, line.replace(VARIABLE, "…")].filter(Boolean).join(": ") || "(no message)";
}

/** Equal when a test fails for the same reason, also after lines have moved. */
export function signatureOf({ signature, failure }: TestCase): string {
  return signature ?? `${patternOf(failure)}\n${failure?.frames.at(-1)?.function ?? ""}`;
}

export function failsAlike(before: TestCase, now: TestCase): boolean {
  const stored = signatureOf(before);
  if (stored.includes("\n")) return stored === signatureOf(now);
  // A history may also hold `pattern @function`, with a function that was named by other rules, or nothing.
  return stored === "" || stored.startsWith(`${patternOf(now.failure)} @`);
}
