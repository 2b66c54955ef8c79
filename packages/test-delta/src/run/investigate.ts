// All that follows a failing run: which lines its tests ran and, on request, the proof. Both take place in a copy.
import { givesCoverage, recordCoverage } from "../cover/record-coverage.js";
import type { Blame } from "../edit/change.js";
import { type Edit, explain, type Inquiry, inquire, withCoverage } from "../edit/explain.js";
import type { Cause } from "../group/group-failures.js";
import { noProof, type Proof, prove } from "../prove/prove.js";
import { type Original, openWorkbench, Stopped, troubleWithCopy, type Workbench } from "../prove/workbench.js";
import type { TestRun } from "../test-run.js";

export interface FailedRun extends Omit<Original, "deadline"> {
  readonly run: TestRun;
  readonly causes: readonly Cause[];
  readonly edit: Edit;
}

export interface Options {
  readonly prove?: boolean;
  readonly maxRuns?: number;
  readonly maxTimeMs?: number;
  /** Is given the causes before a proof starts: at once, and again with the suspects that coverage gives. */
  readonly onSuspects: (causes: readonly Cause[]) => void;
  readonly onRerun: (message: string) => void;
}

export interface Investigation extends Omit<Proof, "findings"> {
  readonly causes: readonly Cause[];
}

const DEFAULT_TIME = { timesFirstRun: 5, leastMs: 60_000 } as const;

export async function investigate(given: FailedRun, options: Options): Promise<Investigation> {
  const { run, causes, edit, first } = given;
  const byNames = inquire(run, causes, edit);
  const candidates = edit.changes.filter(({ isInert }) => !isInert).length;
  // With one change, coverage still tells which causes are its.
  const wantsCoverage = candidates * causes.length > 1 && first.launched.some(givesCoverage);
  const ended = (inquiry: Inquiry, { findings, ...rest }: Proof): Investigation => ({
    ...rest,
    causes: explain(inquiry, findings),
  });
  const nothing: Proof = { findings: new Map(), runs: 0, notes: [] };
  if (!wantsCoverage && !options.prove) return ended(byNames, nothing);
  // In a large edit names are mostly wrong, so they are not shown where something better is on its way.
  if (options.prove) options.onSuspects(wantsCoverage ? causes : explain(byNames));

  const maxTimeMs = options.maxTimeMs ?? Math.max(DEFAULT_TIME.timesFirstRun * first.ms, DEFAULT_TIME.leastMs);
  let workbench: Workbench;
  try {
    workbench = await openWorkbench(
      { ...given, deadline: { at: performance.now() + maxTimeMs, ms: maxTimeMs } },
      edit.changes.map(({ change }) => change),
    );
  } catch (error) {
    const reason = `the project could not be copied: ${troubleWithCopy(error)}`;
    return ended(byNames, options.prove ? noProof(reason) : nothing);
  }
  const coverage = wantsCoverage ? await recordCoverage(workbench, first, byNames).catch(withoutCoverage) : undefined;
  const inquiry = coverage ? withCoverage(byNames, coverage) : byNames;
  if (!options.prove) return ended(inquiry, nothing);
  if (wantsCoverage) options.onSuspects(explain(inquiry));

  const ranAtFirst = new Set(run.tests.map(({ id }) => id));
  const result = ended(
    inquiry,
    await prove(workbench, {
      inquiry,
      ranAtFirst,
      wasCutOff: Boolean(run.gaps?.length),
      maxRuns: options.maxRuns,
      onRerun: options.onRerun,
    }),
  );
  const withPatches: Cause[] = [];
  for (const cause of result.causes) {
    const { explanation } = cause;
    const blame =
      explanation?.blame?.evidence === "proved" ? await withOrigin(explanation.blame, workbench, given) : undefined;
    withPatches.push(blame ? { ...cause, explanation: { ...explanation, blame } } : cause);
  }
  return { ...result, causes: withPatches };
}

/** The names remain, and the proof meets the same trouble if it lasts. */
function withoutCoverage(error: unknown): undefined {
  if (!(error instanceof Stopped)) troubleWithCopy(error);
  return undefined;
}

/** The proof stands without these, so a fault of git or of the disk only leaves them out. */
async function withOrigin(blame: Blame, workbench: Workbench, { edit, repository }: FailedRun): Promise<Blame> {
  const changes = edit.changes.flatMap(({ change, shown }) => (blame.changes.includes(shown) ? change : []));
  const first = edit.changes.find(({ shown }) => shown === blame.changes[0])?.change;
  const patch = await workbench.patchOf(new Set(changes)).catch(() => undefined);
  const commit = first && (await repository.commitOf(first).catch(() => undefined));
  return { ...blame, patch, commit };
}
