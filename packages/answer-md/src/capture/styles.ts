// What an element's classes and inline style say. Pages repeat a few of each many times, so each is read once.

import { noiseOfClasses } from "./noise.js";
import { type Element, isText } from "./tree.js";

export interface Look {
  readonly isHidden?: boolean;
  /** It takes no room either. */
  readonly isGone?: boolean;
  /** Its own text has no size. Its children may set one again. */
  readonly isSizeless?: boolean;
  readonly keepsSpaces?: boolean;
  readonly isStruck?: boolean;
  readonly script?: "sup" | "sub";
  readonly display?: "block" | "inline";
  /** As CSS names it. */
  readonly listStyle?: string;
  /** `named`: it is called `copy`, `menu` or `audio`. `button`: and a button too. */
  readonly control?: "named" | "button";
  readonly isPopUp?: boolean;
  readonly isCitation?: boolean;
  readonly isLineNumber?: boolean;
  readonly isUnselectable?: boolean;
  /** It keeps its children apart, with no space between them. */
  readonly hasGaps?: boolean;
  readonly hasMargin?: boolean;
  /** It is a CSS grid of several columns. */
  readonly hasColumns?: boolean;
  readonly math?: "formula" | "mathjax-2";
  readonly noise?: string;
  readonly isBusy?: boolean;
}

/** Classes that style content or name its syntax, such as `text-warning` and `hljs-warning`. */
const STYLING = /^(?:text|bg|border|ring|fill|hljs|language|lang|markdown)-|[:[/]/;
/** What ChatGPT's answer has while it is being written. */
export const BUSY_CLASSES: readonly string[] = ["result-streaming", "streaming-animation"];
/** The class of the lines in a CodeMirror editor. */
export const CODE_EDITOR = "cm-content";
const PLAIN: Look = lookOf("", "");

/** Without a `look`, only by its tag and attributes. */
export function isHidden({ name, attribs, children }: Element, look: Look = PLAIN): boolean {
  return (
    look.isHidden === true ||
    attribs.hidden !== undefined ||
    attribs.popover !== undefined ||
    (name === "dialog" && attribs.open === undefined) ||
    (look.isSizeless === true && children.every(isText))
  );
}

export function createLookReader(): (element: Element) => Look {
  const known = new Map<string, Look>();
  return ({ attribs: { class: names, style } }) => {
    if (names === undefined && style === undefined) return PLAIN;
    const key = style === undefined ? (names as string) : `${names}\n${style}`;
    let look = known.get(key);
    if (!look) {
      look = lookOf(names ?? "", style?.toLowerCase() ?? "");
      known.set(key, look);
    }
    return look;
  };
}

function lookOf(names: string, style: string): Look {
  const classes = names.split(/\s+/);
  const words = classes
    .filter((name) => !STYLING.test(name))
    .map((name) =>
      name
        .replace(/([a-z])([A-Z])/g, "$1 $2")
        .toLowerCase()
        .replace(/[^a-z]+/g, " "),
    )
    .map((each) => ` ${each} `)
    .join("|");
  const declared = new Map(
    style
      .split(";")
      .map((each) => each.split(":", 2).map((part) => part.replace("!important", "").trim()) as [string, string]),
  );
  const [display = "", align] = [
    declared.get("display") ??
      (classes.some((name) => name === "!hidden" || name === "hidden!")
        ? "none"
        : classes.find((name) => name === "block")),
    declared.get("vertical-align"),
  ];
  const whiteSpace = declared.get("white-space");
  const isZero = (property: string): boolean => Number.parseFloat(declared.get(property) ?? "") === 0;
  const overflow =
    declared.get("overflow") ??
    declared.get("overflow-y") ??
    classes.find((name) => name.startsWith("overflow-"))?.replace(/^overflow-(?:y-)?/, "");
  const clips = /^(?:hidden|clip)$/.test(overflow ?? "") && !display.startsWith("inline");
  const isNamed = / (?:copy|audio|menu) /.test(words);
  return {
    isHidden:
      display === "none" ||
      /^(?:hidden|collapse)$/.test(declared.get("visibility") ?? "") ||
      declared.get("content-visibility") === "hidden" ||
      isZero("opacity") ||
      (clips && ["height", "max-height", "width", "max-width"].some(isZero)) ||
      declared.get("grid-template-rows") === "0fr" ||
      /^scale[xy]?\(0\)$/.test(declared.get("transform") ?? "") ||
      words.includes(" sr only "),
    isGone: display === "none",
    isSizeless: isZero("font-size"),
    keepsSpaces: whiteSpace
      ? /^(?:pre|break-spaces)/.test(whiteSpace)
      : classes.some((name) => name.startsWith("whitespace-pre") || name === CODE_EDITOR) || undefined,
    isStruck:
      classes.includes("line-through") ||
      /line-through/.test(`${declared.get("text-decoration")} ${declared.get("text-decoration-line")}`),
    script:
      align === "super" || classes.includes("align-super")
        ? "sup"
        : align === "sub" || classes.includes("align-sub")
          ? "sub"
          : undefined,
    display: display.startsWith("inline")
      ? "inline"
      : /^(?:block|flex|grid|flow-root|table(?:-row|-cell)?)$/.test(display)
        ? "block"
        : undefined,
    listStyle: classes.includes("list-none")
      ? "none"
      : (declared.get("list-style-type") ?? declared.get("list-style")?.split(" ")[0]),
    control: isNamed ? (/ (?:btn|button|icon) /.test(words) ? "button" : "named") : undefined,
    isPopUp: / (?:tooltip|popover|popup|hovercard) /.test(words),
    isCitation: / (?:citation|cite|footnote) /.test(words),
    isLineNumber: / (?:line ?(?:numbers?|no)|gutter) /.test(words),
    isUnselectable: classes.includes("select-none") || declared.get("user-select") === "none",
    hasGaps:
      declared.has("gap") ||
      declared.has("column-gap") ||
      declared.get("justify-content")?.startsWith("space-") ||
      classes.some((name) => /^(?:gap-(?!0$|y-)|space-x-|justify-(?:between|around|evenly)$)/.test(name)),
    hasMargin: /margin|padding/.test(style) || classes.some((name) => /^[mp][lrxse]?-(?!0$)/.test(name)),
    hasColumns:
      /\S\s|repeat/.test(declared.get("grid-template-columns") ?? "") ||
      classes.some((name) => /^grid-cols-(?!1$)/.test(name)),
    math: classes.some((name) => /^(?:katex|katex-display|mwe-math-element)$/.test(name))
      ? "formula"
      : classes.some((name) => /^MathJax(?:_\w+)?$|^MJXc-display$/.test(name))
        ? "mathjax-2"
        : undefined,
    noise: noiseOfClasses(words),
    isBusy: BUSY_CLASSES.some((name) => classes.includes(name)),
  };
}
