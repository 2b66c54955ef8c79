import type { Node, Parser } from "web-tree-sitter";
import type { CallSpan, Outline, Span } from "../outline.js";
import { ASSIGNMENTS, PREFIX, type Rules, WRAPPER } from "./rules.js";

const LONGEST_NAME = 500;
/** A grammar's recovery from errors can take more than linear time, so a parse is given this many steps. */
const allowedChecks = (length: number): number => 2000 + length / 4;

/** One node on the way down. Asking a node for its parent would walk down from the root each time. */
interface Level {
  readonly type: string;
  /** With the decorators before it. */
  readonly start: number;
  readonly qualifier: string;
  /** Kept only for the kinds whose children ask for it. */
  readonly node: Node | undefined;
}

export function outlineOf(parser: Parser, source: string, rules: Rules): Outline {
  const functions: Span[] = [];
  const calls: CallSpan[] = [];
  const problems: Outline["problems"][number][] = [];
  let checks = allowedChecks(source.length);
  const tree = parser.parse(source, null, { progressCallback: () => checks-- < 0 });
  if (!tree) {
    parser.reset();
    return {
      functions,
      calls: () => calls,
      problems: [{ code: "syntax-error", message: "The parser gave up: this has too many syntax errors.", at: 0 }],
    };
  }

  const cursor = tree.walk();
  const path: Level[] = [];
  let prefixStart: number | undefined;
  function visit(): Level {
    const type = cursor.nodeType;
    const start = prefixStart ?? cursor.startIndex;
    let qualifier = path.at(-1)?.qualifier ?? "";
    prefixStart = undefined;
    if (type === "ERROR" || cursor.nodeIsMissing) {
      problems.push({
        code: "syntax-error",
        message: "The grammar cannot read this. Functions near it may be missed or cut.",
        at: cursor.startIndex,
      });
    }
    const callee = Object.hasOwn(rules.calls, type)
      ? cursor.currentNode.childForFieldName(rules.calls[type] as string)
      : null;
    const call = callee && callOf(cursor.currentNode, callee);
    if (call) calls.push(call);

    const isValue = rules.values.includes(type);
    const isFunction =
      isValue || (rules.functions.includes(type) && cursor.currentNode.childForFieldName("body") !== null);
    if (isFunction || (rules.scopes.includes(type) && cursor.nodeIsNamed)) {
      const node = cursor.currentNode;
      const owner = isValue ? assignmentOf(path, node) : undefined;
      const own = owner?.name ?? nameOf(node, path.at(-1));
      if (own) {
        const name = (qualifier.length < LONGEST_NAME ? qualifier : "") + own.slice(0, LONGEST_NAME);
        let outer = owner?.depth ?? path.length;
        let from = path[outer]?.start ?? start;
        // In `const a = () => {}, b = () => {}` the declaration is not one function's.
        for (let level = path[--outer]; level?.node && WRAPPER.test(level.type); level = path[--outer]) {
          if (
            level.node.endIndex - node.endIndex > 2 ||
            level.node.namedChildren.filter((child) => child?.type === "variable_declarator").length > 1
          )
            break;
          from = level.start;
        }
        if (isFunction) functions.push({ name, start: from, end: node.endIndex });
        qualifier = name + rules.separator;
      }
    }
    return {
      type,
      start,
      qualifier,
      node: Object.hasOwn(ASSIGNMENTS, type) || WRAPPER.test(type) ? cursor.currentNode : undefined,
    };
  }

  try {
    let level = visit();
    for (;;) {
      if (cursor.gotoFirstChild()) path.push(level);
      else {
        while (!cursor.gotoNextSibling()) {
          if (!cursor.gotoParent())
            return { functions: functions.sort(byStart), calls: () => calls.sort(byStart), problems };
          level = path.pop() as Level;
        }
        if (PREFIX.test(level.type)) prefixStart = level.start;
      }
      level = visit();
    }
  } finally {
    cursor.delete();
    tree.delete();
  }
}

const byStart = (a: Span, b: Span): number => a.start - b.start;

function nameOf(node: Node, parent: Level | undefined): string | undefined {
  const name = (
    node.childForFieldName("name") ?? (node.type === "impl_item" ? node.childForFieldName("type") : null)
  )?.text.replace(/<.*/s, "");
  const receiver = /(\w+)(?:\[.*\])?\s*\)$/.exec(node.childForFieldName("receiver")?.text.slice(0, 200) ?? "")?.[1];
  return receiver ? `${receiver}.${name}` : (name ?? (parent?.type === "export_statement" ? "default" : undefined));
}

/** What a function value is assigned to, and that assignment's place on the path. */
function assignmentOf(path: readonly Level[], value: Node): { name: string; depth: number } | undefined {
  const depth = path.length - (path.at(-1)?.type === "expression_list" ? 2 : 1);
  const { node, type = "" } = path[depth] ?? {};
  const target = Object.hasOwn(ASSIGNMENTS, type) ? node?.childForFieldName(ASSIGNMENTS[type] as string) : undefined;
  if (!target || target.endIndex > value.startIndex || target.endIndex - target.startIndex > LONGEST_NAME)
    return undefined;
  return { name: target.text.replace(/^(?:this|self|(?:module\.)?exports)\.|\.prototype(?=\.)|["']/g, ""), depth };
}

/** Of `a.b.c(x)` the callee is `c`, and the call starts there, which may be lines after `a`. */
function callOf(call: Node, callee: Node): CallSpan | undefined {
  const plain = callee.type.startsWith("generic_") ? (callee.firstNamedChild ?? callee) : callee;
  const property =
    plain.childForFieldName("property") ?? plain.childForFieldName("attribute") ?? plain.childForFieldName("field");
  const name = property ?? plain;
  if (!/identifier$|^super$/.test(name.type)) return undefined;
  return {
    name: name.text,
    start: name.startIndex,
    end: call.endIndex,
    member: property !== null || call.childForFieldName("object") !== null,
  };
}
