// Which elements are interface noise. Markup tells, never what the answer says.
import { type Element, isText } from "./tree.js";

const NOISE = [
  ["a sidebar", /^complementary$/, / side ?bar /],
  ["usage instructions", /^tooltip$/, / (?:tooltip(?! trigger)|hint|instructions?|usage|help text|onboarding) /],
  [
    "navigation",
    /^(?:navigation|menu|menubar|tablist|toolbar)$/,
    / (?:nav|navbar|navigation|breadcrumbs?|pagination) /,
  ],
  ["a feedback control", /^$/, / (?:feedback|thumbs?|upvote|downvote) /],
  [
    "a system message",
    /^(?:alert|alertdialog|dialog|status)$/,
    / (?:alert|toast|snackbar|notice|notification|warning|(?<!code block )banner|system (?:message|msg)) /,
  ],
] as const;
const FEEDBACK_SIGNS = /^\s*(?:[👍👎]\p{Emoji_Modifier}?\ufe0f?\s*){1,4}$/u;

/** `words` are those of an element's classes, with a space on each side. */
export function noiseOfClasses(words: string): string | undefined {
  return NOISE.find(([, , classes]) => classes.test(words))?.[0];
}

/** The kind of noise that an element is by its tag or role, or by holding only a feedback sign. In a table or a list, that is content. */
export function noiseOf(element: Element, isInListOrTable: boolean): string | undefined {
  const { name, attribs, children, prev, next } = element;
  const role =
    name === "dialog"
      ? name
      : name === "nav"
        ? "navigation"
        : name === "aside"
          ? "complementary"
          : attribs.role?.toLowerCase();
  const byRole = role && NOISE.find(([, roles]) => roles.test(role))?.[0];
  if (byRole || isInListOrTable) return byRole || undefined;
  const only = children[0];
  if (
    children.length !== 1 ||
    !only ||
    !isText(only) ||
    !only.data.includes("\ud83d") ||
    !FEEDBACK_SIGNS.test(only.data)
  )
    return undefined;
  const words = [prev, next].filter((node) => node && isText(node) && /[\p{L}\p{N}]/u.test(node.data)).length;
  // Between words, or stressed beside them, it is part of a sentence.
  return words === 2 || (words === 1 && /^(?:b|strong|em|code)$/.test(name)) ? undefined : "a feedback control";
}
