// Outside text as GitHub Flavored Markdown that shows just that text.
import { fenceFor } from "@kit/core";
import { controlPicture } from "./wording.js";

// In order: markup signs; an underscore that is not inside a word; what would become a link or an emoji;
// a mention or issue number, which GitHub links even when escaped; a line break; a control character.
const SPECIAL =
  /[\\`*[<|~&$]|_(?:(?![a-zA-Z\d])|(?<![a-zA-Z\d]_))|:(?=\/\/|[a-z+][\w+-]{0,30}:)|\.(?<=[wW]{3}\.)|(?:@\w|#\d)[\w./@#-]*|#|\r\n?|[\0-\x08\n-\x1f]/g;

function escapeOne(found: string): string {
  const first = found.charAt(0);
  if (first === "\n" || first === "\r") return "<br>";
  if (first < " ") return controlPicture(found);
  return found.length > 1 ? `\`${found}\`` : `\\${found}`;
}

/** For the inside of a line: a heading, a cell or a list item. */
export function inline(text: string): string {
  const escaped = text.replace(SPECIAL, escapeOne);
  // Markdown drops the space at either end of a line, and HTML that after a line break.
  return escaped === text && text.charCodeAt(0) > 32
    ? text
    : escaped.replace(/(?<=^|<br>)[ \t]+/g, (indent) => "&nbsp;".repeat(indent.length));
}

/** For the start of a line, where more signs have a meaning. */
export function paragraph(text: string): string {
  const escaped = inline(text)
    .replace(/^[-+=>]/, "\\$&")
    .replace(/^(\d+)([.)])/, "$1\\$2");
  // A tag alone on its line would start a block of raw HTML.
  return escaped.startsWith("<br>") ? `&nbsp;${escaped}` : escaped;
}

/** A fenced block whose fence is longer than any run of backticks in it. */
export function fenced(text: string): string {
  const fence = fenceFor(text);
  return `${fence}\n${text.replace(/[\0-\x08\v\f\x0e-\x1f]/g, controlPicture)}\n${fence}`;
}
