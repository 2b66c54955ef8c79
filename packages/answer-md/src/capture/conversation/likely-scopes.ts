// The selectors that would most likely pick the answers of a page that no product knows.
import { type Diagnostic, quote } from "@kit/core";
import { isControl } from "../controls.js";
import type { CaptureCode } from "../options.js";
import { readText } from "../read-text.js";
import type { SavedPage } from "../saved-page.js";
import { type Element, isTag, outermost, tags } from "../tree.js";

const MOST_LISTED = 3;
/** Those that are looked at to find that many different ones. */
const MOST_TRIED = 30;
/** A selector may match the element that holds the prose, or one of this many around it. */
const LEVELS = 4;
const SHORTEST_PROSE = 20;
const QUOTED_LENGTH = 80;
const PROSE_TAGS = tags(
  "p ul ol li pre table thead tbody tr td th blockquote h1 h2 h3 h4 h5 h6 b strong i em a code span",
);
const TELLING_NAME = /answer|assistant|bot|response|reply|message|markdown|prose/i;
const TELLING_WEIGHT = 3;
const PLAIN_NAME = /^[a-z_][\w-]{0,60}$/i;

function selectorsOf({ name, attribs }: Element): string[] {
  const { class: classes = "", id = "" } = attribs;
  const named = Object.entries(attribs).filter(
    ([key, value = ""]) => /^data-[\w-]+$/.test(key) && PLAIN_NAME.test(value),
  );
  return [
    ...(PLAIN_NAME.test(name) && /-|^article$/.test(name) ? [name] : []),
    ...named.map(([key, value]) => `[${key}=${value}]`),
    ...[...new Set(classes.split(/\s+/))].filter((each) => PLAIN_NAME.test(each)).map((each) => `.${each}`),
    ...(PLAIN_NAME.test(id) ? [`#${id}`] : []),
  ];
}

interface Candidate {
  readonly matches: Element[];
  /** Of all its matches, with that of a nested one counted again. */
  text: number;
  prose: number;
}

/** A good selector has much of the page's prose, and little else. */
export function likelyScopes(page: SavedPage): Diagnostic<CaptureCode>[] {
  const candidates = new Map<string, Candidate>();

  /** Gives the length of the element's text. `around` has the candidates that match it and those nearest around it. */
  function measure(element: Element, outer: readonly Candidate[][]): number {
    if (element.name === "head" || isControl(element, page.lookOf(element), false)) return 0;
    const own = selectorsOf(element).map((selector) => {
      const candidate = candidates.get(selector) ?? { matches: [], text: 0, prose: 0 };
      candidates.set(selector, candidate);
      candidate.matches.push(element);
      return candidate;
    });
    const around = [own, ...outer.slice(0, LEVELS)];
    let [text, prose] = [0, 0];
    for (const child of element.children) {
      const length = isTag(child) ? measure(child, around) : child.data.trim().length;
      text += length;
      if (!isTag(child) || PROSE_TAGS.has(child.name)) prose += length;
    }
    for (const candidate of own) candidate.text += text;
    if (prose >= SHORTEST_PROSE && !PROSE_TAGS.has(element.name))
      for (const candidate of new Set(around.flat())) candidate.prose += prose;
    return text;
  }
  for (const element of page.elements) if (!isTag(element.parent)) measure(element, []);

  const scoreOf = ([selector, { prose, text }]: [string, Candidate]): number =>
    prose * Math.min(1, prose / text) * (TELLING_NAME.test(selector) ? TELLING_WEIGHT : 1);
  const ranked = [...candidates].filter(([, { prose }]) => prose > 0).sort((a, b) => scoreOf(b) - scoreOf(a));
  const byOutcome = new Map<string, Diagnostic<CaptureCode>>();
  for (const [selector, candidate] of ranked.slice(0, MOST_TRIED)) {
    const matches = outermost(candidate.matches);
    const last = matches.at(-1) as Element;
    const start = quote(readText(last, page).text.replace(/\s+/g, " "), QUOTED_LENGTH);
    const outcome =
      matches.length > 1 ? `matches ${matches.length} elements. The last gives ${start}.` : `gives ${start}.`;
    if (!byOutcome.has(outcome) && byOutcome.size < MOST_LISTED)
      byOutcome.set(outcome, {
        code: "likely-scope",
        severity: "info",
        message: `The selector ${selector} ${outcome}`,
        ...page.lines.positionAt(last.startIndex),
      });
  }
  return [...byOutcome.values()];
}
