// What a rule means, for the formats that take Markdown or plain text.
import { fenced, inline, paragraph } from "../markdown-text.js";
import type { RuleHelp } from "../report.js";

/** An address from the data becomes a link only if it is plain. */
export function linkOf({ url }: RuleHelp): string | undefined {
  return url && /^https:\/\/[\w./@%:-]+$/.test(url) ? url : undefined;
}

export function helpAsMarkdown(rule: RuleHelp): string {
  const { summary, description, fix, faulty, right, page } = rule;
  const source = linkOf(rule) ? `[${inline(page)}](${linkOf(rule)})` : inline(page);
  return [
    paragraph(`${summary} ${description}`),
    paragraph(fix),
    "Faulty:",
    fenced(faulty),
    "Right:",
    fenced(right),
    `From ${source}`,
  ].join("\n\n");
}

export function helpAsText(rule: RuleHelp): string {
  return `${rule.summary} ${rule.description} ${rule.fix} See ${linkOf(rule) ?? rule.page}`;
}
