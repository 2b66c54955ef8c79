// Which definitions a call may mean. Types are not known, so where several may be meant, all are.
import type { Call } from "@kit/code-extractor";
import { groupBy } from "../group-by.js";
import { memo } from "../memo.js";
import { type Includes, readIncludes } from "./includes.js";
import { baseName, isInStd, qualifierOf, shortName } from "./names.js";
import { type Definition, outlineOf } from "./outline.js";
import type { SourceFile } from "./sources.js";

/**
 * Definitions that calls mean together, such as every method named `run`. Calls that mean the same get the same
 * array, so a thousand calls of a thousand methods take two thousand links in a graph and not a million.
 */
export type Targets = readonly Definition[];

export type ResolveCall = (from: SourceFile, call: Pick<Call, "callee" | "member">) => readonly Targets[];

const HEADER = /\.(?:h|hh|hpp|hxx|h\+\+|cuh)$/i;

const isInternal = ({ linkage }: Definition): boolean => linkage === "internal";
const isFunction = ({ kind }: Definition): boolean => kind === "function";

export function createCallResolver(files: readonly SourceFile[], definitions: readonly Definition[]): ResolveCall {
  const byBaseName = (some: readonly Definition[]): Map<string, Definition[]> =>
    groupBy(some, ({ name }) => baseName(name));
  const includes: Includes = readIncludes(files);
  const shared = definitions.filter((each) => !isInternal(each));
  const qualified = shared.filter(({ name }) => qualifierOf(name));
  const external = byBaseName(shared);
  const methods = byBaseName(qualified);
  const byShortName = groupBy(qualified, ({ name }) => shortName(name));
  const internal = byBaseName(definitions.filter(isInternal));
  const includable = byBaseName(
    definitions.filter((each) => isInternal(each) && includes.isIncluded(each.source.file)),
  );
  const inHeaders = byBaseName(definitions.filter((each) => isInternal(each) && HEADER.test(each.source.file)));

  /** The `static` functions and macros of that name that a file sees. */
  function visibleIn(from: SourceFile, name: string, own: readonly Definition[]): Definition[] {
    const others = (includes.isIncluded(from.file) ? internal : includable).get(name) ?? [];
    return [
      ...own.filter(isInternal),
      ...others.filter(({ source }) => source !== from && includes.areTogether(from.file, source.file)),
    ];
  }

  function resolve(from: SourceFile, callee: string): (Targets | undefined)[] {
    const name = baseName(callee);
    if (isInStd(callee)) return [byShortName.get(shortName(callee))];
    const own = outlineOf(from).named.get(name) ?? [];
    const visible = visibleIn(from, name, own);
    // C has no overloads, so a file's own function is the one, unless some builds go without it.
    if (from.language === "c") {
      const functions = own.filter(isFunction);
      if (functions.some(({ linkage, conditional }) => linkage !== "weak" && !conditional))
        return [visible, functions.filter((each) => !isInternal(each))];
    }
    // `A::f` may be inherited, and then has another class's name.
    const others = (name !== callee && byShortName.get(shortName(callee))) || external.get(name);
    // A header may also come in by a compiler's flag, or through one that is not in the folder.
    return visible.length > 0 || others ? [visible, others] : [inHeaders.get(name)];
  }

  const known = new Map<SourceFile, Map<string, Targets[]>>();
  const present = (all: (Targets | undefined)[]): Targets[] => all.filter((each): each is Targets => !!each?.length);
  return (from, { callee, member }) => {
    // `p->f()` is a method in C++, and a function pointer otherwise.
    if (member) return present([methods.get(baseName(callee))]);
    return memo(
      memo(known, from, () => new Map<string, Targets[]>()),
      callee,
      () => present(resolve(from, callee)),
    );
  };
}
