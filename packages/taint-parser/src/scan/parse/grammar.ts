// tree-sitter's C grammar, which is an optional peer.
import { createRequire } from "node:module";
import { parserFor } from "@tooling/command/tree-sitter";
import type { Node, Parser } from "web-tree-sitter";
import { type Token, writeTokens } from "./tokens.js";

export type SyntaxNode = Node;

export interface Parsed {
  readonly root: SyntaxNode;
  lineOf(node: SyntaxNode): number;
}

/** Parses tokens, and hands the tree to `read`. The tree is freed after it. With undefined, the parser gave up. */
export type Parse = <T>(tokens: readonly Token[], read: (parsed: Parsed | undefined) => T) => T;

/** The parser reports after every hundred steps. Recovering from errors can take it quadratic time. */
const MOST_REPORTS_IN_ERROR = 200;

let loading: Promise<Parser> | undefined;

async function loadParser(): Promise<Parser> {
  const wasm = createRequire(import.meta.url).resolve("tree-sitter-c/tree-sitter-c.wasm");
  return parserFor(await import("web-tree-sitter"), wasm);
}

/** Rejects when the peers are missing. */
export async function loadGrammar(): Promise<Parse> {
  loading ??= loadParser();
  const parser = await loading;
  return (tokens, read) => {
    const { text, lines } = writeTokens(tokens);
    let reportsInError = 0;
    const tree = parser.parse(text, null, {
      progressCallback: ({ hasError }) => hasError && ++reportsInError > MOST_REPORTS_IN_ERROR,
    });
    if (!tree) parser.reset();
    try {
      const lineOf = (node: SyntaxNode): number => lines[node.startPosition.row] ?? lines.at(-1) ?? 1;
      return read(tree ? { root: tree.rootNode, lineOf } : undefined);
    } finally {
      tree?.delete();
    }
  };
}

export function childrenOf(node: SyntaxNode | null): SyntaxNode[] {
  return (node?.namedChildren ?? []).filter((child) => child !== null);
}

export function fieldsOf(node: SyntaxNode, name: string): SyntaxNode[] {
  return node.childrenForFieldName(name).filter((child) => child !== null);
}

/** The first node that did not parse. */
export function firstError(root: SyntaxNode): SyntaxNode {
  let node = root;
  for (let next: SyntaxNode | null | undefined = root; next; next = node.children.find((child) => child?.hasError)) {
    node = next;
    if (node.isError) break;
  }
  return node;
}
