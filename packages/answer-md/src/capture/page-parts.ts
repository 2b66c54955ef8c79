// Which elements are controls and which are noise. Markup tells, never what the answer says.
import { type Element, isText } from "domhandler";

const CONTROL_TAGS: ReadonlySet<string> = new Set(
  "script style svg button form textarea nav aside template noscript".split(" "),
);
const CONTROL_CLASS = / (?:copy|audio|menu|sr only) /;
/** Classes that style content or name its syntax, such as `text-warning` and `hljs-warning`. */
const STYLING = /^(?:text|bg|border|ring|fill|hljs|language|lang|markdown)-|[:[/]/;
const NOISE = [
  ["a sidebar", /^complementary$/, / side ?bar /],
  ["usage instructions", /^tooltip$/, / (?:tooltip|hint|instructions?|usage|help text|onboarding) /],
  [
    "navigation",
    /^(?:navigation|menu|menubar|tablist|toolbar)$/,
    / (?:nav|navbar|navigation|breadcrumbs?|pagination) /,
  ],
  ["a feedback control", /^$/, / (?:feedback|thumbs?|upvote|downvote) /],
  [
    "a system message",
    /^(?:alert|alertdialog|dialog|status)$/,
    / (?:alert|toast|snackbar|notice|notification|warning|banner|system (?:message|msg)) /,
  ],
] as const;
const FEEDBACK_SIGNS = /^\s*(?:[👍👎]\p{Emoji_Modifier}?\ufe0f?\s*){1,4}$/u;

interface Classes {
  readonly keepsSpaces: boolean;
  readonly control: boolean;
  readonly noise: string | undefined;
}

const NO_CLASSES: Classes = { keepsSpaces: false, control: false, noise: undefined };

/** What an element's classes say. Pages repeat a few class lists many times, so each is read once. */
export function createClassReader(): (element: Element) => Classes {
  const known = new Map<string, Classes>();
  return ({ attribs: { class: names } }) => {
    if (names === undefined) return NO_CLASSES;
    let said = known.get(names);
    if (!said) {
      const words = names
        .split(/\s+/)
        .filter((name) => !STYLING.test(name))
        .map(
          (name) =>
            ` ${name
              .replace(/([a-z])([A-Z])/g, "$1 $2")
              .toLowerCase()
              .replace(/[^a-z]+/g, " ")} `,
        )
        .join("|");
      said = {
        keepsSpaces: names.includes("whitespace-pre"),
        control: CONTROL_CLASS.test(words),
        noise: NOISE.find(([, , classes]) => classes.test(words))?.[0],
      };
      known.set(names, said);
    }
    return said;
  };
}

export function isControl({ name, attribs: { role, hidden, style } }: Element): boolean {
  return (
    CONTROL_TAGS.has(name) ||
    hidden !== undefined ||
    role?.toLowerCase() === "button" ||
    (style !== undefined && /(?:^|[;\s])display:\s*none/i.test(style))
  );
}

/** The kind of noise that an element is by its tag or role, or by holding only a feedback sign. */
export function noiseOf(element: Element): string | undefined {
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
  if (byRole) return byRole;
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

/** Such as `div#reply.message`. */
export function anchorOf({ name, attribs: { id, class: names = "" } }: Element): string {
  const plain = (word: string): boolean => /^[\p{L}_][\p{L}\d_-]{0,60}$/u.test(word);
  return [
    name.slice(0, 60),
    ...(id && plain(id) ? [`#${id}`] : []),
    ...names
      .split(/\s+/)
      .filter(plain)
      .slice(0, 3)
      .map((each) => `.${each}`),
  ].join("");
}
