// Which of `\n`, `\t`, `\r`, `\f` and `\b` were meant as a backslash and a letter.
import { isLowerCase } from "./ascii.js";

/** Commands of LaTeX that start with n or t, and that no line or column of text is likely to look like. */
const LATEX_WORDS = [
  "nabla|natural|ne(?:q|g|arrow|wline|wcommand|xists)|n(?:geq|leq|mid|parallel|warrow)|no(?:t|tin|indent|number)|nu",
  "tag|tan|tanh|tau|tbinom|text(?:bf|it|rm|tt|sf|style|color)?|tfrac|therefore|theta|tilde|times|to|top|triangle(?:q|left|right)?",
].join("|");
const LATEX_COMMAND = new RegExp(String.raw`\\(?:${LATEX_WORDS})(?![a-zA-Z])`, "y");
const DRIVE = /(?:^|[^\w])[A-Za-z]:$/;

const SEGMENT = String.raw`\\(?!n[^a-z\d_])[\w.$~-]+(?: [A-Z(\d][\w.()-]*){0,3}`;
/** A drive, a share, a variable or dots, and the folders after it. A `\n` before a capital or a sign ends it. */
const PATH = new RegExp(String.raw`(?:\b[A-Za-z]:|(?<![\w\\])\\|%\w{1,40}%|(?<![\w.])\.\.?)(?:${SEGMENT}){1,100}`, "g");
const WHOLE_PATH = /^(?:[A-Za-z]:|[\w.$~%-]{0,100})(?:\\[\w.$~() -]{1,100}){1,100}\\?$/;
const STRAY = /\\(?![\\"'/bfnrt]|u[\da-fA-F]{4})/;
const STRAY_BEFORE_NAME = /\\(?![bfnrt])\w\w/;

/** Whether the valid escape at `at` looks like LaTeX, as `\frac` and `\theta` do, or like `C:\new`. */
export function isSuspectEscape(text: string, at: number): boolean {
  const sign = text[at + 1];
  if (sign === "f" || sign === "b") return /[a-zA-Z]/.test(text.charAt(at + 2));
  if ((sign !== "n" && sign !== "t" && sign !== "r") || !isLowerCase(text.charCodeAt(at + 2))) return false;
  // A carriage return alone is rare, and so is a line that starts with "e " after one that ends in a space.
  if (sign === "r" || text.startsWith(" \\ne ", at - 1)) return true;
  LATEX_COMMAND.lastIndex = at;
  return LATEX_COMMAND.test(text) || (text[at - 1] === ":" && /^"?[C-Z]:$/.test(text.slice(Math.max(0, at - 3), at)));
}

/**
 * For a string in which some backslash starts no escape: tells of each valid escape whether to keep it as written.
 * Those of a path, of LaTeX and of a pattern are kept, and the line breaks and tabs of other text are not.
 */
export function findWrittenEscapes(body: string): (at: number) => boolean {
  const isOnePath =
    WHOLE_PATH.test(body) &&
    (STRAY_BEFORE_NAME.test(body) || body.endsWith("\\")) &&
    (!body.includes(" ") || DRIVE.test(body.slice(0, 2)));
  const isPattern = !/\s/.test(body) && /^\^|\\[dswDSW][+*?{]|\[[^\]]{0,40}\\[dsw]/.test(body);
  if (isOnePath || isPattern) return () => true;
  const inPaths = new Set<number>();
  for (const { 0: path, index } of body.matchAll(PATH)) {
    if (!STRAY.test(path) && !/^[C-Z]:/.test(path)) continue;
    for (let i = path.indexOf("\\"); i >= 0; i = path.indexOf("\\", i + 1)) inPaths.add(index + i);
  }
  return (at) => inPaths.has(at) || /^(?:[bf]|n[ei] )/.test(body.slice(at + 1, at + 4)) || isSuspectEscape(body, at);
}
