// The list of findings, and the rules that they link to.
import type { DataStep, Finding } from "@kit/core";
import {
  codeOf,
  factsOf,
  marksOf,
  pathOf,
  ratingOf,
  ruleOf,
  severityOf,
  severityRank,
} from "../findings/describe-finding.js";
import { fingerprintFindings } from "../findings/fingerprints.js";
import { linkOf } from "../findings/rule-help.js";
import type { Findings, RuleHelp } from "../report.js";
import { html } from "./escape.js";
import { codeBlock, list, paged } from "./lists.js";

/** A menu, and each finding's place in it. The first entry is for all. */
interface Facet {
  readonly menu: string;
  readonly choiceOf: (finding: Finding) => number | undefined;
}

function facet(
  name: string,
  findings: readonly Finding[],
  keyOf: (finding: Finding) => string,
  isSorted = false,
): Facet[] {
  const distinct = [...new Set(findings.map(keyOf))];
  if (distinct.length < 2) return [];
  if (isSorted) distinct.sort();
  const choices = new Map(distinct.map((value, index) => [value, index + 1]));
  const options = distinct.map((value) => `<option value="${html(value)}">${html(value)}</option>`).join("");
  const menu = `<select autocomplete="off" aria-label="Choose among ${name}"><option value="">All ${name}</option>${options}</select>`;
  return [{ menu, choiceOf: (finding) => choices.get(keyOf(finding)) }];
}

export function findingList({ findings, rules = [] }: Findings): string {
  if (findings.length === 0) return "<p>None.</p>";
  const rating = ratingOf(findings);
  const head = [rating, "Rule", "Place", "Message"].map(
    (column, x) => `<span><button data-sort="${x}">${column}</button></span>`,
  );
  const facets = [
    ...facet(rating === "Confidence" ? "confidences" : "severities", findings, severityOf),
    ...facet("rules", findings, ruleOf),
    ...facet("files", findings, ({ file }) => file, true),
  ];
  const explained = new Set(rules.map(({ id }) => id));
  // A link goes on working in the report of a later commit, while the finding's line stays as it is.
  const rows = fingerprintFindings(findings).map((fingerprint, index) => {
    const item = findings[index] as Finding;
    const id = `f-${fingerprint.replace(":", "-")}`;
    const choices = facets.map(({ choiceOf }) => choiceOf(item)).join(" ");
    return `<details id="${id}" data-facets="${choices}">${summary(item, id)}${content(item, explained)}</details>`;
  });
  const menus = facets.map(({ menu }) => menu).join("");
  const table = `<div class="findings"><div class="head">${head.join("")}</div><div data-rows>${paged(rows)}</div></div>`;
  return list("findings", table, menus) + rules.map(ruleHelp).join("");
}

function summary(item: Finding, id: string): string {
  const severity = severityOf(item);
  const rank = severityRank(severity);
  const marks = marksOf(item)
    .map((mark) => `<em class="unsure">${mark}</em> `)
    .join("");
  let text = `<summary><span data-key="${rank}"><em class="s${rank}">${html(severity)}</em></span><span>${html(ruleOf(item))}</span>`;
  text += `<span class="where"><b class="place">${html(item.file)}:${item.line}</b> <small>${html(item.function)}</small></span>`;
  return `${text}<span class="message">${marks}${html(item.message)}</span><a href="#${id}" aria-label="Link to this finding"></a></summary>`;
}

function content(item: Finding, explained: ReadonlySet<string>): string {
  let text = `<div>${dataPath(pathOf(item) ?? [])}`;
  const code = codeOf(item);
  if (code) text += `${code.note ? `<p class="note">${code.note}</p>` : ""}${codeBlock(code)}`;
  text += "<dl>";
  for (const [label, fact] of factsOf(item)) text += `<dt>${html(label)}</dt><dd>${html(fact)}</dd>`;
  const rule = ruleOf(item);
  if (explained.has(rule))
    text += `<dt>Help</dt><dd><a href="#rule-${html(rule)}">What ${html(rule)} means, and how to fix it</a></dd>`;
  return `${text}</dl></div>`;
}

function dataPath(steps: readonly DataStep[]): string {
  const items = steps.map(
    ({ file, line, function: name, note, code }) =>
      `<li>${html(note)} <small>${html(name)}, ${html(file)}:${line}</small><samp>${html(code)}</samp></li>`,
  );
  return items.length > 0 ? `<ol class="path" aria-label="Data flow">${items.join("")}</ol>` : "";
}

function ruleHelp(rule: RuleHelp): string {
  const { id, summary: lead, description, fix, faulty, right, page } = rule;
  const source = linkOf(rule) ? `<a href="${linkOf(rule)}">${html(page)}</a>` : html(page);
  return `<article class="rule" id="rule-${html(id)}"><h3>The rule ${html(id)}</h3><p class="text">${html(`${lead} ${description}`)}</p><p class="text">${html(fix)}</p>
<div><div><h4>Faulty</h4>${codeBlock({ text: faulty })}</div><div><h4>Right</h4>${codeBlock({ text: right })}</div></div><p class="note">From ${source}</p></article>`;
}
