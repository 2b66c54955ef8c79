// What the text between two tags stands for. It stays text wherever the schema wants text. Where the schema wants
// something else, the fitter reads it, and tells of that.

import { readOnlyValue } from "../../find/only-value.js";
import { ANY, branchesOf, hasKind, type Shape } from "../../fit/shape.js";
import { tooDeepMessage } from "../../options.js";
import type { Growing } from "../../stream/json-stream.js";
import type { CallDelimiters } from "../delimiters/call-delimiters.js";
import { finish, InputBuffer } from "../delimiters/input-buffer.js";
import type { TagArguments } from "../formats/format.js";
import { badCall, type Note, refusal, warning } from "../notes.js";
import { objectsOf, type Toolbox } from "../toolbox.js";

export const CDATA = { opens: "<![CDATA[", closes: "]]>" } as const;

type Child = readonly [key: string, text: string];

/** Each level reads its text again. */
const MOST_LEVELS_OF_TAGS = 32;
const ENTITIES: Readonly<Record<string, string>> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };
const LAST_CODE_POINT = 0x10ffff;

/** The values of one call. */
export class TagValues {
  private readonly values = new Map<string, unknown>();
  private readonly shown: Record<string, unknown> = {};
  private key = "";
  private type: string | undefined;
  /** Of the value that is arriving: what is shown, and its end, which may be padding. */
  private arrived: string | undefined;
  private unshown = "";
  private isText = false;

  constructor(
    private readonly toolbox: Toolbox,
    private readonly delimiters: CallDelimiters,
    private readonly form: TagArguments,
    private readonly shape: Shape | undefined,
    private readonly notes: Note[],
  ) {}

  has(key: string): boolean {
    return this.values.has(key);
  }

  all(): Record<string, unknown> {
    return Object.fromEntries(this.values);
  }

  start(key: string, type: string | undefined): void {
    const shape = shapeOfKey(this.shape, key);
    this.values.set(key, "");
    Object.assign(this, { key, type, arrived: undefined, unshown: "" });
    this.isText = !shape || hasKind(shape, "string");
  }

  /** Only text is shown while it arrives. */
  grow(piece: string): Growing {
    const [before = "", after = ""] = this.form.padding ?? [];
    const text = this.isText ? this.unshown + piece : "";
    const length = text.length - (after ? after.length + "\r".length : 0);
    const hasStarted = this.arrived !== undefined || length > before.length;
    this.unshown = hasStarted && length > 0 ? text.slice(length) : text;
    if (hasStarted && length > 0) {
      const more = text.slice(0, length);
      this.arrived = this.arrived === undefined ? withoutPadding(more, before, "") : this.arrived + more;
      this.show(this.arrived);
    }
    return { value: this.shown, open: [this.shown] };
  }

  end(written: string, at: number): void {
    const value = this.valueOf(written, shapeOfKey(this.shape, this.key), at, 0);
    this.values.set(this.key, value);
    this.show(typeof value === "string" && !this.isText ? (this.jsonIn(value)?.value ?? value) : value);
  }

  private show(value: unknown): void {
    // Not an assignment, which for "__proto__" would change the prototype.
    if (Object.hasOwn(this.shown, this.key)) this.shown[this.key] = value;
    else Object.defineProperty(this.shown, this.key, { value, writable: true, enumerable: true, configurable: true });
  }

  private valueOf(written: string, shape: Shape | undefined, at: number, depth: number): unknown {
    const { padding = ["", ""], escapes, nests, textType } = this.form;
    const mayNest = nests && (!shape || hasKind(shape, "any", "list", "object"));
    const children = mayNest ? this.childrenOf(written) : undefined;
    if (children && (children.length > 0 || (shape && !hasKind(shape, "any", "string"))))
      return this.containerOf(children, shape, at, depth);
    const text = unescaped(withoutPadding(written, ...padding), escapes);
    if (escapes === "json") return (this.jsonIn(text) ?? { value: text }).value;
    const isTyped = depth === 0 && this.type !== undefined && textType !== undefined;
    if (isTyped ? this.type === textType : !shape) return text;
    if (shape && !takesTextAndMore(shape)) return text;
    const json = this.jsonIn(text);
    if (!json || (shape && !takes(shape, json.value))) return text;
    if (!isTyped) this.notes.push(warning("guessed-type", at));
    return json.value;
  }

  private jsonIn(text: string): { readonly value: unknown } | undefined {
    const read = readOnlyValue(text, this.toolbox.options);
    const isSound =
      read && [...read.counts.keys()].every((code) => code === "foreign-literal" || code === "wrong-quotes");
    return isSound ? read : undefined;
  }

  private containerOf(children: readonly Child[], shape: Shape | undefined, at: number, depth: number): unknown {
    const maxDepth = Math.min(MOST_LEVELS_OF_TAGS, this.toolbox.limits.maxDepth);
    if (depth >= maxDepth) throw refusal("too-deep", tooDeepMessage({ ...this.toolbox.limits, maxDepth }), at);
    const keys = new Set(children.map(([key]) => key));
    const list = shape && branchesOf(shape).find((branch) => branch.kind === "list");
    const looksLikeList = keys.size === 1 && (children.length > 1 || keys.has("item"));
    const takesObject = objectsOf(shape).length > 0;
    const isList = list && !takesObject ? keys.size <= 1 : looksLikeList && (list !== undefined || !takesObject);
    if (isList)
      return children.map(([, text], i) =>
        this.valueOf(text, list ? (list.first[i] ?? list.rest) : shape, at, depth + 1),
      );
    if (keys.size < children.length) throw badCall("A key is repeated in this value.", at);
    return Object.fromEntries(
      children.map(([key, text]) => [key, this.valueOf(text, shapeOfKey(shape, key), at, depth + 1)]),
    );
  }

  /** The tags that a text consists of, if it holds nothing else. */
  private childrenOf(text: string): Child[] | undefined {
    const input = InputBuffer.of(text);
    const { inValue } = this.delimiters;
    const children: Child[] = [];
    for (let at = 0; finish(input.pastSpace(at)) < text.length; ) {
      const opening = finish(input.next(inValue, at));
      if (opening?.meaning !== "key") return undefined;
      let closing = opening;
      for (let open = 1; open > 0; ) {
        const token = finish(input.find(inValue, closing.end));
        if (!token) return undefined;
        if (token.key === opening.key) open += token.meaning === "key" ? 1 : -1;
        closing = token;
      }
      children.push([opening.key ?? "", text.slice(opening.end, closing.start)]);
      at = closing.end;
    }
    return children;
  }
}

function shapeOfKey(shape: Shape | undefined, key: string): Shape | undefined {
  if (!shape) return undefined;
  const objects = objectsOf(shape);
  const named = objects.flatMap(({ properties }) => properties.get(key) ?? []);
  return named.length > 1
    ? { kind: "union", branches: named.flatMap(branchesOf) }
    : (named[0] ?? objects[0]?.rest ?? ANY);
}

function takesTextAndMore(shape: Shape): boolean {
  const isText = (branch: Shape): boolean => branch.kind === "string";
  return hasKind(shape, "any") || (hasKind(shape, "string") && !branchesOf(shape).every(isText));
}

/** Whether it takes this value as something other than text. */
function takes(shape: Shape, value: unknown): boolean {
  if (typeof value === "string") return false;
  if (hasKind(shape, "any")) return true;
  if (value === null) return hasKind(shape, "null");
  if (typeof value === "object") return hasKind(shape, Array.isArray(value) ? "list" : "object");
  return typeof value === "number" ? hasKind(shape, "number", "integer") : hasKind(shape, "boolean");
}

/** A line break may be CRLF. */
function withoutPadding(text: string, before: string, after: string): string {
  const spellings = (padding: string): string[] => [padding.replaceAll("\n", "\r\n"), padding];
  const rest = text.slice(spellings(before).find((each) => text.startsWith(each))?.length ?? 0);
  return rest.slice(0, rest.length - (spellings(after).find((each) => rest.endsWith(each))?.length ?? 0));
}

function unescaped(text: string, escapes: TagArguments["escapes"]): string {
  if (escapes === "cdata" && text.startsWith(CDATA.opens) && text.endsWith(CDATA.closes))
    return text.slice(CDATA.opens.length, -CDATA.closes.length).replaceAll(CDATA.closes + CDATA.opens, "");
  if (escapes !== "xml") return text;
  return text.replace(
    /&(?:#(\d{1,7}|x[\da-f]{1,6})|(lt|gt|amp|quot|apos));/gi,
    (entity, number?: string, name = "") => {
      const code = Number(`0${number}`);
      return code <= LAST_CODE_POINT ? String.fromCodePoint(code) : (ENTITIES[name] ?? entity);
    },
  );
}
