// A function as one chain of calls from an entry reaches it. Its terms are put in the entry's, where each buffer and
// each source is known.
import type { Body } from "../../parse/syntax.js";
import { isOnStack, targetsOf } from "../domain/addresses.js";
import { type Id, mix } from "../domain/identity.js";
import { contentOf, load } from "../domain/memory.js";
import { Substitution } from "../domain/substitute.js";
import { ZERO } from "../domain/sums.js";
import { BYTE, guess } from "../domain/symbols.js";
import { POINTER, type SymbolTerm, TAINTED, type Term } from "../domain/term.js";
import { type Arguments, givenFor } from "../execute/binding.js";
import { seedOf } from "../execute/execution.js";
import { conditionsOf, MOST_CONDITIONS, type Path } from "../execute/path.js";
import { parameterSymbol } from "../execute/summarise.js";
import type { CallRecord, Summary } from "../execute/summary.js";

/** Memory is looked for this many calls up, and conditions are gathered from this many. */
const DEEPEST_MEMORY = 60;
const MOST_FRAMES_JUDGED = 16;
const DEEPEST_POINTEE = 2;
/** The block of a symbol that a context has named. It keeps that name when it passes through the callers, as in an address. */
const SETTLED = -1;

export class Context {
  readonly depth: number;
  readonly body: Body;
  private readonly substitution: Substitution;
  private readonly binding: Substitution;
  private readonly seed: Id;

  /** With no `caller`, `given` is what the outside gives an entry. */
  constructor(
    readonly summary: Summary,
    private readonly given: Arguments,
    readonly caller?: { readonly context: Context; readonly record: CallRecord },
  ) {
    this.body = given.callee;
    this.depth = caller ? caller.context.depth + 1 : 0;
    this.seed = caller ? mix(caller.context.seed, caller.record.call.id) : seedOf(this.body);
    const renaming = { seed: this.seed, block: SETTLED, renames: ({ block }: SymbolTerm) => block !== SETTLED };
    this.binding = new Substitution({ ...renaming, replace: (old, own) => givenFor(old, given, own) });
    const replace = (old: SymbolTerm): Term | undefined => {
      const { is } = old.role;
      if (is !== "parameter" && is !== "input" && is !== "input-length") return undefined;
      if (is !== "parameter" && this.depth > DEEPEST_MEMORY) return guess(mix(this.seed, old.id), old, []);
      const value = this.binding.apply(old);
      const inEntry = caller ? caller.context.apply(value) : value;
      // The same bytes may have been read under another name before.
      const isData =
        is === "input" && inEntry.kind === "symbol" && inEntry.role.is === "data" && inEntry.operands.length > 0;
      return isData ? { ...inEntry, name: old.name, sources: undefined } : inEntry;
    };
    this.substitution = new Substitution({ ...renaming, replace });
    // So that no parameter is looked for more than one call up.
    for (const at of this.body.parameters.keys()) this.apply(parameterSymbol(this.body, at));
  }

  apply(term: Term): Term {
    return this.substitution.apply(term);
  }

  /** Frees the terms that it has worked out. It can still be asked. */
  forget(): void {
    this.substitution.forget();
    this.binding.forget();
  }

  /** This one and its callers, the innermost first, each with the call by which it leads to the one before. */
  frames(most: number = MOST_FRAMES_JUDGED): { readonly context: Context; readonly record?: CallRecord }[] {
    const frames: ReturnType<Context["frames"]> = [{ context: this }];
    for (let at = this.caller; at && frames.length < most; at = at.context.caller) frames.push(at);
    return frames;
  }

  /** All that holds at a point of it. `isWhole`: nothing was left out. */
  conditionsAt(path: Path): { conditions: Term[]; isWhole: boolean } {
    const frames = this.frames().map(({ context, record }) => ({ context, path: record?.path ?? path }));
    return {
      conditions: frames.flatMap((frame) =>
        conditionsOf(frame.path)
          .reverse()
          .map((each) => frame.context.apply(each)),
      ),
      isWhole: this.depth < MOST_FRAMES_JUDGED && frames.every((frame) => frame.path.length <= MOST_CONDITIONS),
    };
  }

  private isFed: boolean | undefined;
  /** Whether its arguments are untrusted or lead to such data, as far as is cheap to see. */
  get hasUntrustedArguments(): boolean {
    const { caller, given } = this;
    const isTainted = (term: Term): boolean => ((caller?.context.apply(term) ?? term).labels & TAINTED) !== 0;
    const leadsThere = (value: Term, depth: number): boolean =>
      isTainted(value) ||
      (value.points > 0 &&
        depth > 0 &&
        targetsOf(value).some(({ base }) => {
          const isCallers = base.kind === "symbol" && (base.role.is === "parameter" || base.role.is === "input");
          if (isCallers && caller?.context.hasUntrustedArguments) return true;
          const { cells, changed, reader } = contentOf(given.memory, base);
          const bytes =
            changed.length > 0 || !isOnStack(base) ? [load(given.memory, value, BYTE), reader(ZERO, BYTE)] : [];
          return (
            bytes.some(isTainted) ||
            cells.some((cell) => leadsThere(cell.value, cell.value.points === POINTER ? depth - 1 : 0))
          );
        }));
    this.isFed ??= given.args.some((value) => leadsThere(value, DEEPEST_POINTEE));
    return this.isFed;
  }
}
