/// <reference lib="dom" />
// Runs in the page, so it may use nothing from outside its own body.

export interface SnapshotRequest {
  readonly scope: string;
  /** The matches that are wanted: one by its index, which counts from the end when negative, or all. */
  readonly index: number | "all" | "none";
  readonly remove: readonly string[];
  readonly noise: readonly string[];
  readonly busyClasses: readonly string[];
  /** The marks of streaming stay in the markup. */
  readonly keepsBusyMarks?: boolean;
  readonly sign?: string;
}

export interface Snapshot {
  /** How many visible elements match. */
  readonly count: number;
  /** What style sheets say is written into the markup, and a frame is an element with `data-kit-frame`. */
  readonly answers: readonly {
    readonly html: string;
    readonly isBusy: boolean;
    readonly isInner: boolean;
    readonly longestOther: number;
  }[];
  readonly hasSign: boolean;
  /** A match or a part of one is fading or sliding, so more may be about to show. */
  readonly isMoving: boolean;
}

export function takeSnapshot({
  scope,
  index,
  remove,
  noise,
  busyClasses,
  keepsBusyMarks,
  sign,
}: SnapshotRequest): Snapshot {
  const VOID = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  const BLOCK =
    /^(?:address|article|aside|blockquote|body|dd|details|div|dl|dt|figcaption|figure|footer|h[1-6]|header|hr|li|main|ol|p|pre|section|summary|table|t[dhr]|ul)$/;
  const BUSY = ['[aria-busy="true"], [data-is-streaming="true"]', ...busyClasses].join(", .");
  const REVEALING = /opacity|visibility|display|transform|translate|scale|clip|mask|grid|^(?:max)?(?:height|width)$/i;
  const escaped = (text: string): string => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const parentOf = (node: Element): Element | null =>
    node.assignedSlot ?? node.parentElement ?? (node.getRootNode() as ShadowRoot).host ?? null;

  /** As they are rendered: a shadow root's in place of its host's, and a slot's from outside. */
  function childrenOf(element: Element): Node[] {
    const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return slotted.length > 0 ? slotted : Array.from((element.shadowRoot ?? element).childNodes);
  }

  function isHidden(element: Element, style: CSSStyleDeclaration): boolean {
    if (style.display === "none" || style.opacity === "0" || style.contentVisibility === "hidden") return true;
    if (element.localName !== "summary" && element.parentElement?.matches("details:not([open])")) return true;
    const clips = style.overflowX !== "visible" && style.display !== "inline" && style.display !== "contents";
    const isPlaced = style.position === "absolute" || style.position === "fixed";
    const isScaled = style.transform !== "none" || style.scale !== "none";
    if (!clips && !isPlaced && !isScaled) return false;
    const { width, height, right } = element.getBoundingClientRect();
    const isTiny = Math.min(width, height) <= 1;
    const isShrunk = isScaled && isTiny && Math.min(element.clientWidth, element.clientHeight) > 1;
    return (clips && isTiny && !isPutOff(element)) || isShrunk || (isPlaced && right + scrollX < -500);
  }

  /** With `content-visibility: auto`, what is off the screen has no size until it is scrolled to. */
  function isPutOff(box: Element): boolean {
    const puts = (each: Element): boolean => getComputedStyle(each).contentVisibility === "auto";
    const isCapped = ["height", "max-height"].some((size) => `${box.computedStyleMap?.().get(size)}` === "0px");
    return !isCapped && [box, ...Array.from(box.querySelectorAll("*"))].some(puts);
  }

  function findAll(selector: string, element: Element, isNested: boolean, found: Element[]): Element[] {
    const style = getComputedStyle(element);
    if (isHidden(element, style)) return found;
    const matches = element.matches(selector) && style.visibility === "visible";
    if (matches) found.push(element);
    for (const child of matches && !isNested ? [] : childrenOf(element))
      if (child instanceof Element) findAll(selector, child, isNested, found);
    return found;
  }

  /** A flex box makes blocks of its children. In one that stands in a line, they stay in that line. */
  function isInPill(element: Element): boolean {
    const parent = parentOf(element);
    if (!parent || BLOCK.test(element.localName)) return false;
    const { display, flexDirection } = getComputedStyle(parent);
    if (!display.endsWith("flex") || !flexDirection.startsWith("row")) return false;
    return display === "inline-flex" || isInPill(parent);
  }

  /** Only what the tag does not say. */
  function styleOf(element: Element, style: CSSStyleDeclaration, outer: CSSStyleDeclaration | undefined): string {
    const name = element.localName;
    const isInline = style.display.startsWith("inline") || isInPill(element);
    const isBlock = !isInline && /^(?:block|flex|grid|flow-root|list-item|table(?:-row|-cell)?)$/.test(style.display);
    const hasMargin = (): boolean =>
      [style.marginLeft, style.marginRight, style.paddingLeft, style.paddingRight].some(
        (size) => Number.parseFloat(size) > 0,
      );
    const keeps = (each: CSSStyleDeclaration | undefined): boolean => /^(?:pre|break)/.test(each?.whiteSpace ?? "");
    return [
      isBlock && !BLOCK.test(name) && "display:block",
      isInline && (BLOCK.test(name) || element.classList.contains("block")) && "display:inline",
      isInline && style.display.endsWith("flex") && "gap:1px",
      isInline && hasMargin() && "margin-inline:1px",
      isInline &&
        outer &&
        style.fontSize !== outer.fontSize &&
        style.fontSize !== "0px" &&
        `font-size:${style.fontSize}`,
      style.display.endsWith("grid") && `grid-template-columns:${style.gridTemplateColumns}`,
      (keeps(style) !== (keeps(outer) || name === "pre") || /whitespace-pre/.test(element.className)) &&
        `white-space:${keeps(style) ? "pre" : "normal"}`,
      style.textDecorationLine.includes("line-through") && "text-decoration:line-through",
      /^(?:super|sub)$/.test(style.verticalAlign) && `vertical-align:${style.verticalAlign}`,
      (name === "ol" || name === "ul") && listStyleOf(element, style),
      (name === "td" || name === "th") &&
        /^(?:left|right)$|center$/.test(style.textAlign) &&
        name === "td" &&
        `text-align:${style.textAlign}`,
    ]
      .filter(Boolean)
      .join(";");
  }

  /** A window of one line on a column of figures, as in a counter. */
  function rolls(element: Element, { overflowY, fontSize }: CSSStyleDeclaration): boolean {
    if (!/^(?:hidden|clip)$/.test(overflowY) || !/^[\d\s]{2,}$/.test(element.textContent ?? "")) return false;
    const content = new Range();
    content.selectNodeContents(element);
    return content.getBoundingClientRect().height > element.clientHeight + Number.parseFloat(fontSize) / 2;
  }

  /** A list with no marker of its own may draw its numbers with a counter. */
  function listStyleOf(list: Element, { listStyleType }: CSSStyleDeclaration): string | false {
    const item = list.firstElementChild;
    const counts = item && /counter/.test(getComputedStyle(item, "::before").content);
    return `list-style-type:${counts ? "decimal" : item ? getComputedStyle(item).listStyleType : listStyleType}`;
  }

  /** Words, figures and signs that a style sheet puts in the line. Bullets, icons and the numbers of code's lines are none. */
  function drawn(element: Element, where: "::before" | "::after"): string {
    const { content, display, position, visibility } = getComputedStyle(element, where);
    const text = /^"([^"\\]*)"$/.exec(content)?.[1] ?? "";
    const isInLine = display.startsWith("inline") && position === "static" && visibility === "visible";
    const says = /[\p{L}\p{N}\p{Sc}%+−-]/u.test(text) && isInLine && !element.closest("pre");
    return says && !(element.localName === "li" && /^\W+$/.test(text)) ? escaped(text) : "";
  }

  function write(element: Element, outer: CSSStyleDeclaration | undefined, isInHidden: boolean): string {
    const style = getComputedStyle(element);
    const isTex = element.localName === "script" && /^math\//.test(element.getAttribute("type") ?? "");
    if (/^(?:script|style|template|noscript)$/.test(element.localName) && !isTex) return "";
    const hides = !isInHidden && !isTex && isHidden(element, style);
    const attributes = new Map(Array.from(element.attributes, ({ name, value }) => [name, value]));
    const set = (name: string, value: string | false): unknown =>
      value === false ? attributes.delete(name) : attributes.set(name, value);
    const holdsColumn = hides && style.display === "table-cell";
    set("hidden", hides && !holdsColumn && "");
    set("popover", false);
    // Whether a live answer is whole is for the caller to say.
    for (const mark of keepsBusyMarks ? [] : ["aria-busy", "data-is-streaming"]) set(mark, false);
    if (!keepsBusyMarks && element.matches(BUSY))
      set(
        "class",
        Array.from(element.classList)
          .filter((name) => !busyClasses.includes(name))
          .join(" ") || false,
      );
    const counterStart = /^(?!list-item)\S+ (-?\d+)$/.exec(style.counterReset)?.[1];
    if (element.localName === "ol" && counterStart) set("start", `${Number(counterStart) + 1}`);
    set("style", holdsColumn ? "opacity:0" : (!hides && !isInHidden && styleOf(element, style, outer)) || false);
    set("data-kit-remove", remove.some((selector) => element.matches(selector)) && "");
    set("data-kit-noise", noise.some((selector) => element.matches(selector)) && "");
    set("data-kit-rolls", !hides && rolls(element, style) && "");
    if (element instanceof HTMLInputElement) set("checked", element.checked && "");

    const isFrame = element.localName === "iframe";
    set(
      "data-kit-frame",
      isFrame && !hides && !isInHidden && String((element as { kitFrame?: number }).kitFrame ?? "unread"),
    );
    const isUnseen =
      style.visibility !== "visible" || style.fontSize === "0px" || element.matches("details:not([open])");
    const inner = (isFrame ? [] : childrenOf(element)).map((child) => {
      if (child instanceof Element) return write(child, style, isInHidden || hides);
      const text = child instanceof Text ? (isTex ? child.data.replaceAll("</", "< /") : escaped(child.data)) : "";
      return isUnseen && !isInHidden && !hides && !isTex && text.trim() ? `<span hidden>${text}</span>` : text;
    });
    if (!isUnseen && !isInHidden && !hides) {
      inner.unshift(drawn(element, "::before"));
      inner.push(drawn(element, "::after"));
    }
    // A parser would end a paragraph at a block in it, and drop a line break that starts a `pre`.
    const holdsBlock =
      element.localName === "p" &&
      inner.some((part) => /<(?:div|p|pre|[uod]l|table|h[1-6r]|blockquote|section|figure|details)[ >]/.test(part));
    const name = isFrame || holdsBlock || element.localName === "body" ? "div" : element.localName;
    const kept = [...attributes].filter(
      ([key]) => /^[\w:.-]+$/.test(key) && (!isFrame || key.startsWith("data-kit") || key === "hidden"),
    );
    const start = `<${name}${kept.map(([key, value]) => ` ${key}="${escaped(value)}"`).join("")}>`;
    return VOID.test(name) ? start : `${start}${name === "pre" ? "\n" : ""}${inner.join("")}</${name}>`;
  }

  function isWithin(selector: string, inner: Element): boolean {
    for (let element = parentOf(inner); element; element = parentOf(element))
      if (element.matches(selector)) return true;
    return false;
  }

  function animationsIn(root: Document | ShadowRoot): Animation[] {
    const inner = Array.from(root.querySelectorAll("*")).flatMap(({ shadowRoot }) => shadowRoot ?? []);
    return [...root.getAnimations(), ...inner.flatMap(animationsIn)];
  }

  /** One that has no end, as a blinking cursor, is not waited for. */
  function movesMatch({ effect, playState }: Animation): boolean {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target) return false;
    const { target } = effect;
    return (
      Number.isFinite(effect.getComputedTiming().endTime) &&
      effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => REVEALING.test(property))) &&
      (target.matches(scope) || isWithin(scope, target) || target.querySelector(scope) !== null)
    );
  }

  const top = document.documentElement;
  const matches = findAll(scope, top, index !== "all", []);
  const wanted = index === "all" ? matches : index === "none" ? [] : [matches.at(index) ?? []].flat();
  return {
    count: matches.length,
    answers: wanted.map((answer) => ({
      html: write(answer, undefined, false),
      isBusy: isWithin(BUSY, answer) || answer.matches(BUSY) || findAll(BUSY, answer, false, []).length > 0,
      isInner: isWithin(scope, answer),
      longestOther: (index === "all" ? [] : matches).reduce(
        (longest, other) => Math.max(longest, other === answer ? 0 : ((other as HTMLElement).textContent ?? "").length),
        0,
      ),
    })),
    hasSign: sign !== undefined && findAll(sign, top, false, []).length > 0,
    isMoving: animationsIn(document).some(movesMatch),
  };
}
