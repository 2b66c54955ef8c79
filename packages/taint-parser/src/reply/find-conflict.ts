// What in a reply contradicts its own "no".
import { isRecord } from "@kit/core";
import { readItem } from "./read-item.js";
import { hasUnclearedSinkLine, looksLikeItem } from "./read-objects.js";
import type { ReplyOptions } from "./step.js";

/** `"vulnerability_found": "yes"` or `is_vulnerable: true`, but not the template's `"<yes or no>"`. */
const YES_FIELD =
  /\b(?:vulnerability_found|(?:is_?)?vulnerable|(?:is_?)?exploitable)["'*\s]*[:=]["'*\s]*(?:yes|true)\b(?!\s*(?:or\b|\||\/))/i;
/** These lists are about other lines than the sink's, or have a status of their own. */
const NOT_FINDINGS = /^(?:structural_risks|residual_risks|evaluated_sink_lines)$/;

interface Reply {
  /** Each JSON value in it, and the text of each, which still shows a key that was repeated. */
  readonly values: readonly unknown[];
  readonly texts: readonly string[];
  readonly options: ReplyOptions;
}

/** Whether text that need not be readable says "yes". */
export function saysYes(text: string): boolean {
  return YES_FIELD.test(text) || /^\W{0,20}yes\b/i.test(text);
}

/** Words to follow "The verdict is no, yet", or undefined. A severity is no conflict: the prompt asks for one either way. */
export function findConflict({ values, texts, options }: Reply): string | undefined {
  const holdsFinding = (value: unknown): boolean => {
    if (Array.isArray(value)) return value.some(holdsFinding);
    if (!isRecord(value)) return false;
    if (looksLikeItem(value)) return readItem(value, options, undefined, () => {}) !== undefined;
    return Object.entries(value).some(([key, inner]) => !NOT_FINDINGS.test(key) && holdsFinding(inner));
  };
  if (hasUnclearedSinkLine(values.filter(isRecord))) return "a line of the sink is not rated safe";
  if (values.some(holdsFinding)) return "another list in the reply has a finding";
  return texts.some((text) => YES_FIELD.test(text)) ? "another field says yes" : undefined;
}
