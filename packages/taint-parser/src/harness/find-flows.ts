import { capDiagnostics, type Diagnostic, fail, ok, quote, type Result } from "@kit/core";
import { memo } from "../memo.js";
import { groupBy, outlineOf } from "../outline.js";
import { baseName, sourceFile } from "../sources.js";
import type { Flow } from "./flows.js";

export interface FindFlowsOptions {
  readonly sinks: readonly string[];
  /** Default: the functions that nothing calls. */
  readonly entries?: readonly string[];
  /** Every call of a sink gets its shortest chain before any gets a second. Default 1,000. */
  readonly maxChains?: number;
}

interface Node {
  readonly name: string;
  readonly file: string;
  readonly callers: Set<Node>;
  readonly callees: Set<Node>;
  /** Calls away from the nearest entry. */
  distance: number;
}

/** The search for one more chain gives up after this many steps, which a web of recursion can take. */
const MOST_STEPS = 20_000;

/**
 * The call chains from entry points to each call of a sink, in `files`: source text by path. Calls are matched by
 * name, in the same file first. No function appears twice in a chain, and function pointers are not followed.
 */
export function findFlows(
  files: Readonly<Record<string, string>> | ReadonlyMap<string, string>,
  { sinks, entries, maxChains = 1000 }: FindFlowsOptions,
): Result<Flow[]> {
  if (!(maxChains >= 1)) throw new RangeError(`findFlows: maxChains must be 1 or more, got ${maxChains}.`);
  const diagnostics: Diagnostic[] = [];
  const warn = (code: string, message: string, place?: Partial<Diagnostic>): void =>
    void diagnostics.push({ ...place, code, severity: "warning", message });
  const outlines = [...(files instanceof Map ? (files as Map<string, string>) : Object.entries(files))].map(
    ([file, text]: [string, string]) => {
      const source = sourceFile(file, text);
      const problems = source.code()?.listFunctions().diagnostics ?? [
        { code: "too-large", message: "The file is too large to scan, and was left out." },
      ];
      for (const { code, message, ...place } of problems) warn(code, message, { ...place, file });
      const outline = outlineOf(source);
      const nodes = new Map(
        outline.functions.map(({ name }): [string, Node] => [
          name,
          { name, file, callers: new Set(), callees: new Set(), distance: Number.POSITIVE_INFINITY },
        ]),
      );
      return { file, outline, nodes };
    },
  );
  const all = outlines.flatMap(({ nodes }) => [...nodes.values()]);
  const byName = groupBy(all, ({ name }) => baseName(name));

  const sites: { vd: Flow["vd"]; holder: Node }[] = [];
  for (const { file, outline, nodes } of outlines) {
    for (const [callee, calls] of outline.calls) {
      const defined = byName.get(callee) ?? [];
      const targets = defined.some((node) => node.file === file)
        ? defined.filter((node) => node.file === file)
        : defined;
      for (const { caller = "", line, member } of calls) {
        const holder = nodes.get(caller);
        if (sinks.includes(callee) && !member) {
          if (!holder)
            warn("sink-unreached", `This call of ${callee} is in no function, and was left out.`, { file, line });
          else if (
            sites.at(-1)?.holder !== holder ||
            sites.at(-1)?.vd.line !== line ||
            sites.at(-1)?.vd.sink !== callee
          )
            sites.push({ vd: { file, line, sink: callee }, holder });
        }
        // `p->f()` is a method in C++, and a function pointer otherwise.
        for (const target of holder
          ? targets.filter((node) => node !== holder && (!member || node.name.includes("::")))
          : []) {
          target.callers.add(holder as Node);
          holder?.callees.add(target);
        }
      }
    }
  }
  const unknown = entries?.find((name) => !byName.has(baseName(name)));
  if (unknown !== undefined)
    return fail({
      code: "unknown-entry",
      severity: "error",
      message: `No file defines the entry point ${quote(unknown, 80)}.`,
    });
  for (const sink of sinks)
    if (!sites.some(({ vd }) => vd.sink === sink)) warn("sink-not-called", `Nothing calls ${quote(sink, 80)}.`);

  spreadFrom(
    entries
      ? entries.flatMap((name) => byName.get(baseName(name)) ?? [])
      : all.filter(({ callers }) => callers.size === 0),
  );
  // A ring of recursion that nothing else calls has no root, so it is entered at the sink.
  if (!entries) for (const { holder } of sites) if (!Number.isFinite(holder.distance)) spreadFrom([holder]);

  const nearestFirst = new Map<Node, Node[]>();
  const callersOf = (node: Node): Node[] =>
    memo(nearestFirst, node, () =>
      [...node.callers].filter(({ distance }) => Number.isFinite(distance)).sort((a, b) => a.distance - b.distance),
    );
  const searches = sites.flatMap(({ vd, holder }) => {
    if (Number.isFinite(holder.distance)) return { vd, chains: [] as string[][], paths: pathsTo(holder, callersOf) };
    warn(
      "sink-unreached",
      `No entry point reaches this call of ${vd.sink}, but for function pointers. It was left out.`,
      { file: vd.file, line: vd.line as number },
    );
    return [];
  });
  let count = 0;
  let incomplete = 0;
  for (let open = searches; open.length > 0; ) {
    open = open.filter(({ vd, chains, paths }) => {
      const next = paths.next();
      if (next.done ? next.value === "gave up" : count === maxChains) incomplete++;
      if (next.done || count === maxChains) return false;
      count++;
      return chains.push([...next.value, vd.sink]);
    });
  }
  const flows = searches.filter(({ chains }) => chains.length > 0).map(({ vd, chains }) => ({ vd, chains }));
  if (incomplete > 0) {
    warn(
      "chains-capped",
      `Stopped at ${count} chains (option maxChains is ${maxChains}). ${incomplete} of ${searches.length} sink calls may have more, and ${searches.length - flows.length} have none.`,
    );
  }
  return ok(flows, capDiagnostics(diagnostics));
}

function spreadFrom(starts: readonly Node[]): void {
  const queue = [...starts];
  for (const node of queue) node.distance = 0;
  for (const node of queue) {
    for (const callee of node.callees) {
      if (Number.isFinite(callee.distance)) continue;
      callee.distance = node.distance + 1;
      queue.push(callee);
    }
  }
}

/** Each path from an entry to `holder`, a shortest one first. */
function* pathsTo(holder: Node, callersOf: (node: Node) => readonly Node[]): Generator<string[], "gave up" | "done"> {
  const path = [{ node: holder, tried: 0 }];
  const onPath = new Set([holder]);
  let steps = 0;
  for (let top = path.at(-1); top; top = path.at(-1)) {
    if (top.tried === 0 && top.node.distance === 0) {
      yield path.map(({ node }) => node.name).reverse();
      steps = 0;
    }
    const caller = callersOf(top.node)[top.tried++];
    if (++steps > MOST_STEPS) return "gave up";
    if (!caller) onPath.delete(path.pop()?.node as Node);
    else if (!onPath.has(caller)) {
      path.push({ node: caller, tried: 0 });
      onPath.add(caller);
    }
  }
  return "done";
}
