// From each entry down its calls: the callers settle each function's obligations with their own buffers.
import { memo } from "../../../memo.js";
import type { Hit } from "../../findings.js";
import type { Limits } from "../../limits.js";
import type { Body } from "../../parse/syntax.js";
import type { OnProgress } from "../../progress.js";
import type { Rules } from "../../rules/compile-rules.js";
import { isFalse } from "../domain/conditions.js";
import { type Id, mix } from "../domain/identity.js";
import { countTerms } from "../domain/substitute.js";
import { LENGTHS, symbol, UNKNOWN } from "../domain/symbols.js";
import { TAINTED, type Term } from "../domain/term.js";
import type { Arguments } from "../execute/binding.js";
import { seedOf } from "../execute/execution.js";
import type { CallRecord, Obligation, Summary } from "../execute/summary.js";
import { Context } from "./context.js";
import { hitOf } from "./describe.js";
import { Effort } from "./effort.js";
import { entryArguments } from "./entries.js";
import { FurtherOrigins } from "./further-origins.js";
import { judge } from "./judge.js";
import { questionOf } from "./question.js";
import type { Question } from "./search.js";
import { Slicer } from "./slice.js";
import { cellsReadBy, Stores } from "./stored.js";

/** Of a function, with no untrusted data in its arguments. */
const MOST_CLEAN_VISITS = 2;
/** Once a function has had some visits, two ways to it count as one if they end in this many equal calls. */
const CALLS_TOLD_APART = 3;
/** After this many calls of itself, one more stands for all the rest. */
const MOST_RECURSIONS = 2;
/** An obligation is left alone once it has a witness, or was not proved in this many contexts. */
const MOST_OPEN_ANSWERS = 3;
/** Putting a term in an entry's costs about as much as this of the solver's work. */
const WORK_PER_TERM = 10;

export class Settlement {
  readonly hits: Hit[] = [];
  /** The functions that untrusted data reaches in more ways than were followed. */
  readonly cutShort = new Set<Body>();
  private readonly visits = new Map<Body, { tainted: number; clean: number }>();
  private readonly calledFrom = new Set<CallRecord>();
  private readonly ways = new Set<Id>();
  private readonly tries = new Map<Obligation, number>();
  private readonly effort: Effort;
  private readonly origins: FurtherOrigins;
  private slicer = new Slicer();
  private readonly judged = new Set<Obligation>();
  private readonly stores = new Stores();
  private readonly waiting = new Map<Obligation, { readonly context: Context; readonly cells: readonly string[] }>();

  constructor(
    private readonly summaries: ReadonlyMap<Body, Summary>,
    /** The functions that have an obligation or store something, or call one that does. */
    private readonly leadsToWork: ReadonlySet<Body>,
    private readonly rules: Rules,
    private readonly limits: Limits,
    private readonly onProgress: OnProgress,
  ) {
    this.effort = new Effort(limits);
    this.origins = new FurtherOrigins(rules, limits);
  }

  /** Breadth first, so that a function's few visits are by its shortest ways. */
  enter(entry: Body): void {
    let level = [new Context(this.summaries.get(entry) as Summary, entryArguments(entry, this.rules))];
    this.visit(level[0] as Context);
    const visited: Context[] = [];
    while (level.length > 0) {
      for (const context of level) visited.push(context);
      level = level.flatMap((context) =>
        context.summary.calls.flatMap((record) => {
          const next = this.descend(context, record);
          if (next) this.visit(next);
          return next ?? [];
        }),
      );
    }
    for (const hit of this.origins.judgeNoted()) this.hits.push(hit);
    for (const context of visited) context.forget();
  }

  private visit(context: Context): void {
    const { summary, body } = context;
    this.onProgress(this.visits.size, this.leadsToWork.size);
    const terms = countTerms();
    const isExhausted = (): boolean => terms() > this.limits.termsInVisit;
    this.slicer = new Slicer();
    this.effort.renew(summary);
    for (const obligation of summary.obligations) {
      if ((this.tries.get(obligation) ?? 0) >= MOST_OPEN_ANSWERS) {
        this.origins.note(obligation, context);
        continue;
      }
      const isDue = this.effort.leftFor(summary) > 0 || !this.judged.has(obligation);
      if (isDue && !isExhausted()) this.settle(obligation, context);
      else this.cutShort.add(body);
    }
    for (const each of summary.kept) if (isExhausted() || !this.stores.note(each, context)) this.cutShort.add(body);
    this.effort.charge(summary, WORK_PER_TERM * terms());
  }

  /** The callee's context, if it is worth one more visit. */
  private descend(context: Context, record: CallRecord): Context | undefined {
    const { callee } = record;
    const summary = this.summaries.get(callee) as Summary;
    if (!this.leadsToWork.has(callee)) return undefined;
    const { work, least, most } = this.limits.visits;
    const weight = summary.obligations.length + summary.calls.length + summary.kept.length;
    const visits = memo(this.visits, callee, () => ({ tainted: 0, clean: 0 }));
    // Each call of a small function is looked at once.
    const isDue = !this.calledFrom.has(record) && weight <= work / least / 4;
    const isSpent =
      (visits.tainted >= Math.min(most, Math.max(least, work / weight)) && !isDue) || this.effort.isSpent(summary);
    if (isSpent && this.cutShort.has(callee)) return undefined;
    const way = context
      .frames(CALLS_TOLD_APART)
      .reduce((id, frame) => mix(mix(id, seedOf(frame.context.body)), frame.record?.call.id ?? 0), record.call.id);
    if (visits.tainted >= work / weight / 4 && this.ways.has(way)) return undefined;
    const depth = context.frames().filter((frame) => frame.context.body === callee).length;
    const terms = countTerms();
    if (depth > MOST_RECURSIONS || isFalse(context.apply(record.path.condition))) return undefined;
    const next = new Context(summary, depth < MOST_RECURSIONS ? record : forAnyDepth(record, context), {
      context,
      record,
    });
    const isFed = next.hasUntrustedArguments;
    this.effort.charge(summary, WORK_PER_TERM * terms());
    if (!isFed) return visits.clean++ < MOST_CLEAN_VISITS ? next : undefined;
    if (isSpent) this.cutShort.add(callee);
    this.calledFrom.add(record);
    this.ways.add(way);
    visits.tainted++;
    return isSpent ? undefined : next;
  }

  private questionOf(obligation: Obligation, context: Context): Question {
    const question = questionOf(obligation, context, this.slicer, this.effort);
    return {
      ...question,
      onUndecided: (): void => {
        this.cutShort.add(context.body);
        this.noteOpen(obligation);
      },
      conditions: () => {
        this.judged.add(obligation);
        return question.conditions();
      },
    };
  }

  private settle(obligation: Obligation, context: Context): void {
    const question = this.questionOf(obligation, context);
    const breach = judge(question, this.rules.reports.allocation !== undefined);
    if (breach) {
      this.hits.push(hitOf(breach, obligation, context, this.rules, question.carries));
      this.origins.watch(obligation);
      this.noteOpen(obligation, breach.confidence === "high" ? MOST_OPEN_ANSWERS : 1);
    }
    const cells = this.tries.has(obligation) || this.waiting.has(obligation) ? [] : cellsReadBy(question);
    if (cells.length > 0) this.waiting.set(obligation, { context, cells });
  }

  private noteOpen(obligation: Obligation, count = 1): void {
    this.tries.set(obligation, (this.tries.get(obligation) ?? 0) + count);
  }

  /** Once all entries are done. */
  settleStored(): void {
    let held: Context[] = [];
    for (const [obligation, { context, cells }] of this.waiting) {
      for (const [question, { kept, trail }] of this.stores.variantsOf(cells, () =>
        this.questionOf(obligation, context),
      )) {
        const frames = context.frames().map((frame) => frame.context);
        for (const frame of held) if (!frames.includes(frame)) frame.forget();
        held = frames;
        const breach = judge(question, this.rules.reports.allocation !== undefined);
        const isGlobal = !kept.cell.includes(".");
        if (breach)
          this.hits.push(
            hitOf(
              isGlobal ? breach : { ...breach, confidence: "low" },
              obligation,
              context,
              this.rules,
              undefined,
              trail,
            ),
          );
        if (breach || this.tries.has(obligation)) break;
      }
    }
  }
}

/** A trusted number that counts the depth may have reached any value. */
function forAnyDepth(record: CallRecord, context: Context): Arguments {
  const any = (arg: Term): Term =>
    symbol(mix(arg.id, context.depth), UNKNOWN, { low: 0n, high: LENGTHS.high, name: "", block: 0 });
  return {
    ...record,
    args: record.args.map((arg) => (arg.points || context.apply(arg).labels & TAINTED ? arg : any(arg))),
  };
}
