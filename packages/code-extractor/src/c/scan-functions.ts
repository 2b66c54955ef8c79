// One pass that finds function definitions, in every branch of each `#if`.
import type { FunctionSpan, Linkage, Outline } from "../outline.js";
import { classify, type FunctionHead, type Opening, oldStyleHead } from "./classify.js";
import { Conditionals } from "./conditionals.js";
import { foldCpp, type Item, itemsOf, type Token } from "./head.js";
import { ELSE, END, ENDIF, IF, Lexer, WORD } from "./lexer.js";
import { findNonFunctions, type MacroBlock } from "./macro-body.js";
import { macroHead } from "./macro-head.js";
import { type Block, bracesOf, type Scope, type State } from "./scan-state.js";
import {
  AMPERSAND,
  BAR,
  CLOSE_ANGLE,
  CLOSE_BRACE,
  CLOSE_PAREN,
  COLON,
  COMMA,
  OPEN_BRACE,
  OPEN_PAREN,
  SEMICOLON,
} from "./signs.js";

/** A declaration's head is forgotten past this many tokens, and names are qualified up to this many characters. */
const LONGEST_HEAD = 2000;
const LONGEST_QUALIFIER = 500;
/** How far before its brace the head of a class inside a function is looked for. */
const LONGEST_CLASS_HEAD = 200;
const LONGEST_NAME_SHOWN = 80;
const GOES_ON_AFTER_BLOCK: ReadonlySet<number> = new Set([COMMA, CLOSE_ANGLE, OPEN_PAREN, COLON, AMPERSAND, BAR]);
const LOCAL_CLASS = /(?<!enum )\b(?:struct|class|union)\b\s*(\w*)(?:\s+final)?\s*(?::[^;{}()]*)?$/;
const LABEL = /^(?:public|protected|private|signals|slots|Q_SIGNALS|Q_SLOTS)$/;

export interface Scan extends Omit<Outline, "calls"> {
  /** The ranges that hold code, by start. */
  readonly bodies: readonly { readonly start: number; readonly end: number }[];
}

export function scanFunctions(source: string, cpp: boolean): Scan {
  const lexer = new Lexer(source, cpp);
  const bodies: Block[] = [];
  const functions: FunctionSpan[] = [];
  const macroBlocks: MacroBlock[] = [];
  const problems: Outline["problems"][number][] = [];
  const conditionals = new Conditionals();
  let state: State = {
    scope: undefined,
    head: undefined,
    twins: [],
    parens: 0,
    oldStyle: undefined,
    block: undefined,
    depth: 0,
    assumed: [],
    isRuledOut: false,
  };
  lexer.onDefine = (macro, at): void => conditionals.noteDefinition(state, macro, at);

  const itemsIn = (head: Token | undefined): Item[] => (cpp ? foldCpp(itemsOf(head, source)) : itemsOf(head, source));
  const openingOf = (head: Token | undefined): Opening => classify(itemsIn(head), source, cpp, state.scope?.name ?? "");

  /** The functions whose body this brace may open. */
  function headsOf(opening: Opening): FunctionHead[] {
    const headOf = (head: Token | undefined, its = openingOf(head)): FunctionHead | undefined => {
      if (its.is === "function") return its;
      return its.is === "other" ? macroHead(itemsIn(head), source, cpp) : undefined;
    };
    const own = headOf(state.head, opening);
    return own ? [own, ...state.twins.flatMap((twin) => headOf(twin) ?? [])] : [];
  }

  function forgetHead(): void {
    state.head = undefined;
    state.parens = 0;
    if (state.twins.length > 0) state.twins = [];
  }

  function add(kind: number): void {
    const previous = state.head && state.head.count < LONGEST_HEAD ? state.head : undefined;
    state.head = { kind, start: lexer.start, end: lexer.end, previous, count: (previous?.count ?? 0) + 1 };
  }

  function open(): void {
    const opening: Opening =
      state.parens > 0 ? { is: "part" } : (!state.head && state.oldStyle) || openingOf(state.head);
    const qualifier = state.scope?.qualifier ?? "";
    state.oldStyle = undefined;
    if (opening.is === "scope") {
      const { name } = opening;
      const longer = name && qualifier.length + name.length < LONGEST_QUALIFIER ? `${qualifier}${name}::` : qualifier;
      const isUnnamed = (opening.kind === "namespace" && !name) || state.scope?.isUnnamed === true;
      const isClass = opening.kind === "class";
      const level = bracesOf(state) + 1;
      state.scope = { name, qualifier: longer, start: lexer.start, outer: state.scope, level, isClass, isUnnamed };
      forgetHead();
      return;
    }
    const defined: FunctionSpan[] = [];
    for (const head of headsOf(opening)) {
      if (defined.some(({ name }) => name === qualifier + head.name)) continue;
      const span: FunctionSpan = {
        name: qualifier + head.name,
        start: head.start,
        end: 0,
        linkage: linkageOf(head, state.scope),
        conditional: conditionals.areOpen,
        macro: head.macro,
      };
      defined.push(span);
      if (head.macro) macroBlocks.push({ span, brace: lexer.start });
    }
    functions.push(...defined);
    const start = (opening.is === "function" && opening.codeStart) || lexer.start;
    state.block = {
      start,
      end: 0,
      functions: opening.is === "catch" ? functions.slice(-1) : defined,
      opening: opening.is,
    };
    state.depth = 1;
    if (opening.is !== "part") bodies.push(state.block);
  }

  /** The methods of a class inside a function are definitions too. */
  function openLocalClass(block: Block): boolean {
    const before = source.slice(Math.max(block.start + 1, lexer.start - LONGEST_CLASS_HEAD), lexer.start);
    const name = block.opening === "part" || before.endsWith(") ") ? undefined : LOCAL_CLASS.exec(before)?.[1];
    if (name === undefined) return false;
    const around = ordinaryFunctionOf(block);
    const owner = around ? `${around.name}::` : (state.scope?.qualifier ?? "");
    const qualifier = name && owner.length < LONGEST_QUALIFIER ? `${owner}${name}::` : owner.slice(-LONGEST_QUALIFIER);
    state.scope = {
      name,
      qualifier,
      start: lexer.start,
      outer: state.scope,
      level: bracesOf(state) + 1,
      isClass: true,
      isUnnamed: false,
      within: { block, depth: state.depth },
    };
    state.block = undefined;
    forgetHead();
    return true;
  }

  function closeBlock(block: Block): void {
    block.end = lexer.end;
    for (const span of block.functions) span.end = lexer.end;
    state.block = undefined;
    dropAssumptions();
    if (block.opening === "part" || (block.opening === "other" && state.head))
      add(block.opening === "part" ? OPEN_BRACE : CLOSE_BRACE);
    else forgetHead();
  }

  function dropAssumptions(): void {
    if (state.assumed.length > 0) state.assumed = state.assumed.filter(({ level }) => level <= bracesOf(state));
  }

  for (let kind = lexer.next(); kind !== END; kind = state.block ? lexer.nextInBlock() : lexer.next()) {
    if (kind === IF) state = conditionals.enter(state, lexer.condition, lexer.end);
    else if (kind === ELSE) state = conditionals.nextBranch(state, lexer.condition);
    else if (kind === ENDIF) state = conditionals.leave(state);
    else if (state.block) {
      if (cpp && kind === OPEN_BRACE && openLocalClass(state.block)) continue;
      state.depth += kind === OPEN_BRACE ? 1 : -1;
      if (state.depth === 0) closeBlock(state.block);
    } else if (kind === OPEN_BRACE) open();
    else if (kind === CLOSE_BRACE) {
      if (!state.scope && !state.isRuledOut)
        problems.push({
          code: "unbalanced-brace",
          message: "This brace closes nothing. A function before it may end later than is shown.",
          at: lexer.start,
        });
      Object.assign(state, state.scope?.within);
      state.scope = state.scope?.outer;
      dropAssumptions();
      forgetHead();
    } else if (kind === SEMICOLON) {
      if (!cpp && mayBeOldStyle(state.head))
        state.oldStyle = oldStyleHead(itemsIn(state.head), source) ?? state.oldStyle;
      forgetHead();
    } else if (
      kind === COLON &&
      state.head?.kind === WORD &&
      state.parens === 0 &&
      LABEL.test(source.slice(state.head.start, state.head.end))
    )
      forgetHead();
    else {
      // A word after a block that was no function starts the next declaration.
      if (state.head?.kind === CLOSE_BRACE && !GOES_ON_AFTER_BLOCK.has(kind)) forgetHead();
      if (kind === OPEN_PAREN) state.parens++;
      else if (kind === CLOSE_PAREN && state.parens > 0) state.parens--;
      add(kind);
    }
  }

  const { block, scope } = state;
  if (lexer.unclosedAt >= 0)
    problems.push({ code: "unclosed", message: "This comment or raw string never ends.", at: lexer.unclosedAt });
  if (block) {
    const unclosed = ordinaryFunctionOf(block);
    const what = unclosed
      ? `The function ${unclosed.name.slice(0, LONGEST_NAME_SHOWN)} never closes, so it runs to the end of the file.`
      : "This brace never closes.";
    problems.push({ code: "unclosed", message: what, at: unclosed?.start ?? block.start });
    closeBlock(block);
  } else if (scope) problems.push({ code: "unclosed", message: "This brace never closes.", at: scope.start });
  for (let outer = scope; outer; outer = outer.outer) if (outer.within?.block) closeBlock(outer.within.block);
  const finished = <T extends { start: number; end: number }>(spans: T[]): T[] =>
    spans.filter(({ end }) => end > 0).sort((a, b) => a.start - b.start);
  const others = findNonFunctions(macroBlocks, source, cpp);
  return { functions: finished(functions.filter((span) => !others.has(span))), bodies: finished(bodies), problems };
}

/** Whether a macro's block is a function is not known until it has ended. */
function ordinaryFunctionOf({ functions }: Block): FunctionSpan | undefined {
  return functions.find(({ macro }) => !macro);
}

/** Any file may call a method through a base class, wherever its own class is. */
function linkageOf({ name, linkage, macro }: FunctionHead, scope: Scope | undefined): Linkage {
  if (scope?.isClass || (!macro && name.includes("::"))) return "external";
  return scope?.isUnnamed ? "internal" : linkage;
}

/** Whether a word follows a list of words in brackets. */
function mayBeOldStyle(head: Token | undefined): boolean {
  for (let token = head; token?.previous; token = token.previous) {
    if (token.kind === WORD && token.previous.kind === CLOSE_PAREN) return true;
  }
  return false;
}
