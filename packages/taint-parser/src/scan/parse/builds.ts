// The grammar reads an `#if` only between whole statements. A body with others is read once for each of a few builds.
import { conditionalRole, type Token } from "./tokens.js";

const MOST_BUILDS = 8;

/** Builds that hold every token between them, if a few can. The first takes each first branch. */
export function buildsOf(tokens: readonly Token[]): { builds: Token[][]; isWhole: boolean } {
  const unseen = new Set(tokens.filter((token) => !conditionalRole(token)));
  const builds: Token[][] = [];
  do {
    const build = nextBuild(tokens, unseen);
    for (const token of build) unseen.delete(token);
    builds.push(build);
  } while (unseen.size > 0 && builds.length < MOST_BUILDS);
  return { builds, isWhole: unseen.size === 0 };
}

export function firstBuild(tokens: readonly Token[]): Token[] {
  return nextBuild(tokens, new Set(tokens));
}

interface Branch {
  readonly tokens: Token[];
  hasUnseen: boolean;
}

/** Takes the first branch that has something new or, when none has, the `#else` or nothing. */
function nextBuild(tokens: readonly Token[], unseen: ReadonlySet<Token>): Token[] {
  const whole: Branch = { tokens: [], hasUnseen: false };
  const open: { readonly branches: Branch[]; hasElse: boolean }[] = [];
  const current = (): Branch => open.at(-1)?.branches.at(-1) ?? whole;
  function close(): void {
    const { branches = [], hasElse } = open.pop() ?? {};
    const taken = branches.find(({ hasUnseen }) => hasUnseen) ?? (hasElse ? branches.at(-1) : undefined);
    const outer = current();
    for (const token of taken?.tokens ?? []) outer.tokens.push(token);
    outer.hasUnseen ||= taken?.hasUnseen ?? false;
  }
  for (const token of tokens) {
    const role = conditionalRole(token);
    const conditional = open.at(-1);
    if (role === "if") open.push({ branches: [{ tokens: [], hasUnseen: false }], hasElse: false });
    else if (role === "endif") close();
    else if (role && conditional) {
      conditional.branches.push({ tokens: [], hasUnseen: false });
      conditional.hasElse ||= role === "else";
    } else if (!role) {
      current().tokens.push(token);
      current().hasUnseen ||= unseen.has(token);
    }
  }
  while (open.length > 0) close();
  return whole.tokens;
}

/** A function may start inside an `#if`, as when each branch gives it a head. This opens those again. */
export function withOpeners(tokens: readonly Token[]): Token[] {
  const openers: Token[] = [];
  let depth = 0;
  for (const token of tokens) {
    const role = conditionalRole(token);
    if (role === "if") depth++;
    else if (role === "endif" && depth > 0) depth--;
    else if (role === "endif") openers.push({ ...token, directive: [{ text: "if", line: 0, start: 0 }] });
  }
  return [...openers, ...tokens];
}
