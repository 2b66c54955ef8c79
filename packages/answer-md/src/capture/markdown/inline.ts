// A run of text, emphasis and links as Markdown.
import { escapeLineStart, escapeText, type Place, targetOf } from "./escapes.js";
import { HARD_BREAK, LINE_END, type Node, type Ready, type Tag } from "./nodes.js";

/** Emphasis or a link, with no space at either end. */
interface Wrap {
  readonly type: "wrap";
  readonly tag: Tag;
  readonly parts: Part[];
}
type Part = string | Ready | Wrap;

interface Context extends Place {
  readonly isStressed: boolean;
}

const MARKS: Readonly<Record<string, string>> = { strong: "**", em: "*", del: "~~" };
const COLLAPSIBLE = /[\t\r\n\f][ \t\r\n\f]*| [ \t\r\n\f]+/g;
const PLAIN_ADDRESS = /^https?:\/\/[^\s<>|\\]+$/;
/** Readers differ on whether a symbol is punctuation, so a mark must work either way. */
const SURELY_PUNCTUATION = /[\p{P}!-/:-@[-`{-~]/u;
const SURELY_WORD = /[\p{L}\p{N}\p{M}]/u;
const SPACE = /\s/;
/** Keeps two spans of code, or two formulas, from being read as one. */
const PARTING = "<!---->";

const isBreak = (part: Part | undefined): boolean => part === HARD_BREAK || part === LINE_END;

/** Spaces collapse as in a browser, and like emphasis that touches is one. */
function append(parts: Part[], part: Part): void {
  const last = parts.at(-1);
  if (typeof part === "string") {
    const isAfterGap = typeof last === "string" ? last.endsWith(" ") : isBreak(last);
    const text = isAfterGap && part.startsWith(" ") ? part.slice(1) : part;
    if (text) parts.push(text);
    return;
  }
  if (isBreak(part)) takeLastSpace(parts);
  if (
    part.type === "wrap" &&
    typeof last === "object" &&
    last.type === "wrap" &&
    part.tag.name === last.tag.name &&
    part.tag.name !== "a"
  )
    for (const inner of part.parts) append(last.parts, inner);
  else parts.push(part);
}

function takeLastSpace(parts: Part[]): boolean {
  const last = parts.at(-1);
  if (typeof last !== "string" || !last.endsWith(" ")) return false;
  parts.pop();
  if (last !== " ") parts.push(last.slice(0, -1));
  return true;
}

/** The spaces and breaks at both ends, and what is between them. */
function trimmed(parts: Part[]): { before: Part[]; inner: Part[]; after: Part[] } {
  const after: Part[] = takeLastSpace(parts) ? [" "] : [];
  while (isBreak(parts.at(-1))) after.push(parts.pop() as Part);
  const before = parts.splice(
    0,
    Math.max(
      0,
      parts.findIndex((part) => part !== " " && !isBreak(part)),
    ),
  );
  const [first] = parts;
  if (typeof first === "string" && first.startsWith(" ")) {
    before.push(" ");
    parts[0] = first.slice(1);
  }
  return { before, inner: parts, after };
}

function partsOf(nodes: readonly Node[]): Part[] {
  const parts: Part[] = [];
  for (const node of nodes) {
    if (node.type === "text") append(parts, node.value.replace(COLLAPSIBLE, " "));
    else if (node.type === "ready") append(parts, node);
    else {
      const { before, inner, after } = trimmed(partsOf(node.children));
      const wraps: Wrap[] = inner.length > 0 ? [{ type: "wrap", tag: node, parts: inner }] : [];
      for (const part of [...before, ...wraps, ...after]) append(parts, part);
    }
  }
  return parts;
}

/** Texts that touch are escaped as one. */
function withTextsJoined(parts: readonly Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts)
    joined.push(typeof part === "string" && typeof joined.at(-1) === "string" ? joined.pop() + part : part);
  return joined;
}

/** Whether `*` or `~` is read as a mark between these two characters. `outside` is empty at the end of the run. */
function canMark(outside: string, inside: string, { isStressed }: Context): boolean {
  if (SPACE.test(inside)) return false;
  if (!outside || SPACE.test(outside)) return true;
  if (outside === "*" || outside === "~") return false;
  const [isBesidePunctuation, isAtWord] = [SURELY_PUNCTUATION.test(outside), SURELY_WORD.test(inside)];
  // Within emphasis, a mark that could both open and close might end the outer one.
  return isStressed ? isBesidePunctuation && isAtWord : isBesidePunctuation || isAtWord;
}

function writeLink({ tag: { href = "", title }, parts }: Wrap, context: Context): string {
  if (parts.length === 1 && parts[0] === href && !title && !context.isInLink && PLAIN_ADDRESS.test(href))
    return `<${href}>`;
  const text = write(parts, { ...context, isInLink: true });
  // Markdown has no link within a link.
  if (context.isInLink)
    return `<a href="${href.replace(/["&<>|\r\n]/g, (sign) => `&#${sign.charCodeAt(0)};`)}">${text}</a>`;
  return `[${text}]${targetOf(href, title)}`;
}

function writeStress({ tag: { name }, parts }: Wrap, before: string, next: Part | undefined, context: Context): string {
  const inner = write(parts, { ...context, isStressed: true });
  // Whatever is no text starts with punctuation.
  const after = typeof next === "string" ? escapeText(next.charAt(0), context).charAt(0) : next ? "<" : "";
  const isRead = canMark(before, inner.charAt(0), context) && canMark(after, inner.slice(-1), context);
  return isRead ? MARKS[name] + inner + MARKS[name] : `<${name}>${inner}</${name}>`;
}

function write(parts: readonly Part[], context: Context, startsLine = false): string {
  const written: string[] = [];
  const all = withTextsJoined(parts);
  for (const [at, part] of all.entries()) {
    const [previous, next] = [all[at - 1], all[at + 1]];
    const before = written.at(-1)?.slice(-1) ?? "";
    if (typeof part === "string") {
      const escaped = escapeText(part, context);
      const isBeforeLink = typeof next === "object" && next.type === "wrap" && next.tag.name === "a";
      const text = isBeforeLink ? escaped.replace(/!$/, "\\!") : escaped;
      written.push(previous === HARD_BREAK || (startsLine && at === 0) ? escapeLineStart(text) : text);
    } else if (part.type === "ready")
      written.push(
        (before === "`" || before === "$") && part.markdown.startsWith(before)
          ? PARTING + part.markdown
          : part.markdown,
      );
    else written.push(part.tag.name === "a" ? writeLink(part, context) : writeStress(part, before, next, context));
  }
  return written.join("");
}

export function writeInline(nodes: readonly Node[], within: "paragraph" | "heading" | "cell"): string {
  const context = { isInCell: within === "cell", isInLink: false, isStressed: false };
  return write(trimmed(partsOf(nodes)).inner, context, within === "paragraph");
}
