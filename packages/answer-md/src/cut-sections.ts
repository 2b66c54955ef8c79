// An answer may hold anything, headings included, so the sections are cut by their lengths.
import { advance } from "./answer.js";

export interface Sections {
  readonly extracted: string;
  readonly raw: string | null;
}

/** A heading's line, in any letter case. Its group is `extracted`, `raw` or undefined for Metadata. */
export const HEADING = String.raw`#[ \t]+(?:answer[ \t]*\((extracted|raw)\)|metadata)[ \t]*\r?(?:\n|$)`;
const NEXT_HEADING = new RegExp(HEADING, "iy");
const BLANK_LINE = /[ \t]*\r?\n/y;
const BLANK = /[ \t\r\n]*/y;
/** The blank lines after a heading that are tried as padding. */
const MOST_PADDING = 20;

/** Where a section of `length` code points can lie, after `from` and before the next heading or the end. The writer's own layout comes first. */
function placesOf(
  body: string,
  from: number,
  length: number,
  beforeRaw: boolean,
): { text: string; next: number; exact: boolean }[] {
  const places = [];
  for (let start = from, padding = 0; padding <= MOST_PADDING; padding++) {
    const end = advance(body, start, length);
    if (end > body.length) break;
    BLANK.lastIndex = end;
    BLANK.test(body);
    const gapEnd = BLANK.lastIndex;
    NEXT_HEADING.lastIndex = gapEnd;
    const follows = beforeRaw ? NEXT_HEADING.exec(body)?.[1]?.toLowerCase() === "raw" : gapEnd === body.length;
    // The section ends with its line: a length that is one short must not drop a trailing space.
    const endsLine =
      end === gapEnd
        ? end === start || body[end - 1] === "\n"
        : body[end] === "\n" || body.startsWith("\r\n", end) || end === start;
    if (follows && endsLine && (gapEnd === 0 || body[gapEnd - 1] === "\n")) {
      const exact = padding === 0 && gapEnd - end === 2;
      places.push({ text: body.slice(start, end), next: beforeRaw ? NEXT_HEADING.lastIndex : gapEnd, exact });
      if (exact) break;
    }
    BLANK_LINE.lastIndex = start;
    if (!BLANK_LINE.test(body)) break;
    start = BLANK_LINE.lastIndex;
  }
  return places;
}

/** `body` runs from after the Extracted heading to the Metadata heading. `certain` is false when blank lines at an edge fit in two ways. */
export function cutByLengths(
  body: string,
  extractedLength: number,
  rawLength: number | null,
): (Sections & { certain: boolean }) | undefined {
  const firsts = placesOf(body, 0, extractedLength, rawLength !== null);
  const [first] = firsts;
  const seconds = first && rawLength !== null ? placesOf(body, first.next, rawLength, false) : undefined;
  if (!first || seconds?.length === 0) return undefined;
  const certain = [firsts, seconds ?? []].every((places) => places.every(({ text }) => text === places[0]?.text));
  return { extracted: first.text, raw: seconds?.[0]?.text ?? null, certain };
}

export function headingsIn(text: string): { kind: string; start: number; end: number }[] {
  return [...text.matchAll(new RegExp(`(?<![^\\n])${HEADING}`, "gi"))].map((match) => ({
    kind: match[1]?.toLowerCase() ?? "metadata",
    start: match.index,
    end: match.index + match[0].length,
  }));
}

/** Undefined when the headings can be read in more than one way. Blank lines at the edges are taken as padding. */
export function cutByHeadings(body: string, hasRaw: boolean): Sections | undefined {
  const [heading, ...others] = headingsIn(body);
  const unpadded = (text: string): string => {
    const lineBreak = text.indexOf("\n", text.trimEnd().length);
    return text.slice(
      text.lastIndexOf("\n", text.length - text.trimStart().length) + 1,
      lineBreak < 0 ? undefined : lineBreak,
    );
  };
  if (!heading) return { extracted: unpadded(body), raw: null };
  return heading.kind === "raw" && hasRaw && others.length === 0
    ? { extracted: unpadded(body.slice(0, heading.start)), raw: unpadded(body.slice(heading.end)) }
    : undefined;
}
