// pytest prints a frame as its source and then its place, or as `place: in name` and then one statement.
import { printedPath } from "../paths.js";
import type { Frame } from "../test-run.js";
import { NO_STACK, type Stack } from "./dialect.js";

const PLACE = /^(\S[^\n:]{0,300}(?::\\[^\n:]{1,300})?):(\d+):(?: (.*))?$/;
const CHAINED = /\n(?:During handling of the above exception|The above exception was the direct cause)[^\n]*\n/g;
const DEFINITION = /^ *(?:async )?def (\w+)/m;
/** In characters, but for the lines of a statement. */
const MOST = { message: 2000, beforeDefinition: 4000, line: 300, statementLines: 6 } as const;

export function readPytestTrace(text: string, root: string): Stack {
  if (!text.startsWith("E ") && !text.includes("\nE ")) return NO_STACK;
  const frames: Frame[] = [];
  let message = "";
  let type = "";
  let sectionStart = lastExceptionStart(text);
  /** Where the line with `>` is, which marks the running statement. */
  let markedAt = -1;
  for (let start = sectionStart, end = start; start < text.length; start = end + 1) {
    end = text.indexOf("\n", start);
    if (end < 0) end = text.length;
    if (start === end || text[start] === " " || text.startsWith("_ ", start)) continue;
    if (text.startsWith("> ", start)) markedAt = start;
    else if (text.startsWith("E ", start)) {
      if (message.length < MOST.message) message += `${text.slice(start + 1, end).trim()}\n`;
    } else {
      const place = PLACE.exec(text.slice(start, end));
      if (!place) continue;
      const [, path = "", number, rest = ""] = place;
      const [file, line] = [printedPath(root, path), Number(number)];
      if (rest.startsWith("in ")) {
        frames.push({ file, line, function: rest.slice("in ".length), code: statementAt(text, end + 1), before: "" });
      } else {
        const before = markedAt < 0 ? "" : text.slice(sectionStart, markedAt);
        const code = markedAt < 0 ? "" : statementAt(text, markedAt + 1);
        const name = DEFINITION.exec(before.slice(0, MOST.beforeDefinition) || code)?.[1];
        frames.push({ file, line, function: name, code, before });
        type = rest;
      }
      sectionStart = end;
      markedAt = -1;
    }
  }
  return { frames, message: message || undefined, type };
}

function lastExceptionStart(text: string): number {
  const link = text.includes(" above exception") ? [...text.matchAll(CHAINED)].at(-1) : undefined;
  return link ? link.index + link[0].length : 0;
}

/** The line at `from`, with those that go on inside its brackets. */
function statementAt(text: string, from: number): string {
  let statement = "";
  let depth = 0;
  for (let start = from, count = 0; count < MOST.statementLines; count++) {
    const lineBreak = text.indexOf("\n", start);
    const line = text.slice(start, Math.min(lineBreak < 0 ? text.length : lineBreak, start + MOST.line)).trim();
    if (!line.startsWith("^") && !line.startsWith("~")) {
      statement += statement ? ` ${line}` : line;
      depth += bracketsOpened(line);
    }
    start = lineBreak + 1;
    if (depth <= 0 || lineBreak < 0 || text[start] !== " ") break;
  }
  return statement;
}

function bracketsOpened(line: string): number {
  let opened = 0;
  for (let i = 0; i < line.length; i++) {
    const sign = line[i];
    if (sign === "(" || sign === "[" || sign === "{") opened++;
    else if (sign === ")" || sign === "]" || sign === "}") opened--;
  }
  return opened;
}
