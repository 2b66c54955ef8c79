// Puts what a summary says of the callee's access paths in terms of the caller's.

import { memo } from "../../../memo.js";
import { entriesOf } from "../../int-map.js";
import { type Body, type Call, REST } from "../../parse/syntax.js";
import { UNKNOWN } from "../../parse/types.js";
import { callStep, followedBy, type Step } from "../../trail.js";
import type { AccessPath } from "../domain/access-path.js";
import {
  copyOf,
  deriveFlow,
  flatten,
  join,
  joinAll,
  joinTargets,
  mergeFlows,
  part,
  structAt,
  targetsOf,
} from "../domain/join.js";
import { ANY_ELEMENT, ANY_STRUCT, isCopy, isElement, isField, NUMBER, POINTEE, TEXT } from "../domain/path-step.js";
import { mapOutcomes, withFacts } from "../domain/state.js";
import {
  CLEAN,
  type Facts,
  type Flow,
  flowOf,
  madeOf,
  mapFlows,
  NONE,
  type Target,
  type Value,
  withField,
} from "../domain/value.js";
import { convert, moved } from "../solver/arithmetic.js";
import { factsWith } from "../solver/conditions.js";
import { contentOf, elementAt, labelsOf, load, textIn, textOf, withFlows } from "../solver/memory.js";
import type { Run } from "../solver/run.js";
import type { Summary } from "./summary.js";

const MOST_FROM_ONE_SOURCE = 4;

/** It reads the caller's state, so all is translated before anything is written. */
export class Translation {
  private readonly values = new Map<AccessPath, Value>();
  private readonly tags = new Map<AccessPath, string>();
  private readonly sources = new Map<Step, AccessPath[]>();
  private readonly into: Step;
  private readonly back: Step;

  constructor(
    private readonly run: Run,
    private readonly call: Call,
    private readonly callee: Body,
    private readonly summary: Summary,
    private readonly args: readonly Value[],
  ) {
    this.into = callStep(run.body, call, callee.name);
    this.back = run.step("back", call.line, callee.name);
  }

  /** Names something that the callee made, the same way each time that this call is run. */
  private tagOf(path: AccessPath): string {
    return memo(this.tags, path, () => `${this.call.id}/${this.tags.size}`);
  }

  /** What the caller has where the callee found `path`. */
  valueAt(path: AccessPath): Value {
    let value = this.values.get(path);
    if (!value) {
      value = withFacts(this.find(path), this.run.state.facts);
      this.values.set(path, value);
    }
    return value;
  }

  private find(path: AccessPath): Value {
    const { run } = this;
    const { parent, step } = path;
    if (!parent) return this.findRoot(path);
    if (step === POINTEE) return contentOf(run, this.valueAt(parent), this.tagOf(path));
    if (step === TEXT && parent.step === POINTEE) return madeOf(textOf(run, this.valueAt(parent.parent as AccessPath)));
    const isInStruct = isField(step) && isElement(parent.step) && parent.parent !== undefined;
    const outer = isInStruct
      ? structAt(this.valueAt(parent.parent as AccessPath), parent.step, run)
      : this.valueAt(parent);
    if (step === TEXT) return madeOf(textIn(run, flatten(outer, run).flows));
    if (step === NUMBER) return madeOf(flatten(outer, run).flows.map((flow) => deriveFlow(flow, NUMBER, run)));
    if (isCopy(step)) return copyOf(outer, this.tagOf(path), run);
    const inner = part(outer, step, run);
    return parent.step === POINTEE ? withFlows(run, inner, labelsOf(this.valueAt(parent.parent as AccessPath))) : inner;
  }

  private findRoot(path: AccessPath): Value {
    const { variable } = path;
    if (variable?.storage !== "parameter") {
      const own = this.rootFor(path);
      return path.kind === "outside" ? madeOf([flowOf(own)]) : load(this.run, own);
    }
    const index = this.callee.parameters.indexOf(variable);
    if (variable.name === REST) return this.restFrom(index);
    const type = this.call.args[index]?.type ?? UNKNOWN;
    return convert(this.run, { value: this.args[index] ?? CLEAN, type }, variable.type);
  }

  private restFrom(first: number): Value {
    const rest = this.call.args.slice(first).map(({ type }, index) => {
      const value = this.args[first + index] ?? CLEAN;
      return type.kind === "number" ? mapFlows(value, (flow) => withField(flow, "isNumeric", true)) : value;
    });
    return joinAll(rest, this.run);
  }

  private rootFor(path: AccessPath): AccessPath {
    const { paths } = this.run;
    const { kind, step, variable, taint, source, isVague } = path;
    if (variable?.storage === "global") return paths.variable(variable);
    // The callee's own variables end with it, but a pointer may still lead to one.
    if (variable || kind === "local") return paths.root(`ended ${this.tagOf(path)}`, { kind: "local", step });
    if (kind === "stored")
      return step === ANY_STRUCT ? paths.anyStruct() : paths.anyField(isField(step) ? step : undefined);
    if (!source) return paths.root(`heap ${this.tagOf(path)}`, { kind, step });
    // A recursion would give ever more data from one source.
    const known = memo(this.sources, source, (): AccessPath[] => []);
    if (!known.includes(path)) known.push(path);
    const number = Math.min(known.indexOf(path), MOST_FROM_ONE_SOURCE);
    const identity = `${this.call.id}/${number} ${source.body.name} ${source.line} ${source.name}`;
    return paths.root(identity, { kind, step, taint, source, isVague: isVague || number === MOST_FROM_ONE_SOURCE });
  }

  pathsAt(path: AccessPath): readonly AccessPath[] {
    const { parent, step } = path;
    if (!parent) return [this.rootFor(path)];
    if (step === POINTEE) return this.pointeesOf(path).map((target) => target.path);
    if (parent.step !== POINTEE || !isElement(step))
      return this.pathsAt(parent).map((each) => this.run.paths.child(each, step));
    return this.pointeesOf(parent).map((target) => elementAt(this.run, target, step.index, this.tagOf(path)));
  }

  /** Where the caller's pointer points, for an access path that is a pointee. */
  pointeesOf({ parent }: AccessPath): readonly Target[] {
    return targetsOf(this.valueAt(parent as AccessPath), this.run);
  }

  targets(target: Target): readonly Target[] {
    const { path, index } = target;
    if (path.step !== POINTEE) return this.pathsAt(path).map((each) => ({ ...target, path: each }));
    return this.pointeesOf(path).map((each) => moved(each, typeof index === "number" ? index : undefined));
  }

  /** The caller's flows that one of the callee's stands for. Their trails end at the call. */
  flows(inner: Flow): readonly Flow[] {
    const outer = flatten(this.valueAt(inner.path), this.run).flows;
    return outer.length === 0 ? outer : this.composed(outer, inner, false);
  }

  private composed(outers: readonly Flow[], inner: Flow, isReturned: boolean): Flow[] {
    const isCallers = inner.path.kind === "input";
    const kept = outers.filter(
      ({ path: { taint } }) => !inner.hidesSecret || !taint || taint === "untrusted" || taint === "sealed",
    );
    return kept.map((outer) => {
      const before = isCallers ? followedBy(outer.trail, this.into) : undefined;
      const after = isReturned && inner.trail ? followedBy(inner.trail, this.back) : undefined;
      return {
        ...outer,
        isComputed: outer.isComputed || inner.isComputed,
        isTied: outer.isTied && inner.isTied,
        vetting: Math.max(outer.vetting, inner.vetting),
        isNumeric: outer.isNumeric || inner.isNumeric,
        hidesSecret: outer.hidesSecret || inner.hidesSecret,
        isGuess: outer.isGuess || inner.isGuess,
        trail: after || !isReturned ? followedBy(before, after) : outer.trail,
      };
    });
  }

  /** A value that the callee returns or writes. */
  value(inner: Value): Value {
    const { run } = this;
    // What the callee had to tell from other data may be all the data that there is.
    const present = inner.flows.filter(({ path }) => this.valueAt(path).flows.length > 0);
    const pieces = inner.flows.map((each): Value => {
      const isAlone = present.length === 1 && !each.isComputed;
      const flow = isAlone ? withField(each, "isTied", true) : each;
      const outer = this.valueAt(flow.path);
      if (flow.isComputed) return madeOf(this.composed(flatten(outer, run).flows, flow, true));
      const through = (value: Value): Value => ({
        ...value,
        flows: value.flows.length > 0 ? this.composed(value.flows, flow, true) : NONE,
        parts: value.parts && new Map([...value.parts].map(([step, each]) => [step, through(each)])),
      });
      return through(outer);
    });
    const [only] = inner.flows;
    const isExact = pieces.length === 1 && only?.isTied && !only.isComputed;
    const base = isExact ? (pieces[0] as Value) : this.merged(pieces);
    const targets = inner.targets.reduce((all, target) => joinTargets(all, this.targets(target), run), base.targets);
    const parts = inner.parts || base.parts ? new Map(base.parts) : undefined;
    for (const [step, each] of inner.parts ?? NONE) {
      const [old, value] = [parts?.get(step), this.value(each)];
      parts?.set(step, old && step === ANY_ELEMENT ? join(old, value, run) : value);
    }
    const outcomes = inner.outcomes && mapOutcomes(inner.outcomes, (facts) => facts && this.facts(facts));
    return {
      flows: base.flows,
      targets,
      constant: inner.constant ?? base.constant,
      outcomes: outcomes ?? base.outcomes,
      parts,
    };
  }

  private merged(pieces: readonly Value[]): Value {
    const { run } = this;
    if (pieces.some(({ parts }) => parts)) return { ...joinAll(pieces, run), constant: undefined, outcomes: undefined };
    const targets = pieces.reduce((all: readonly Target[], piece) => joinTargets(all, piece.targets, run), NONE);
    return madeOf(
      mergeFlows(
        pieces.flatMap(({ flows }) => flows),
        run,
      ),
      targets,
    );
  }

  facts(inner: Facts): Facts {
    let facts: Facts;
    for (const { key, value: fact } of entriesOf(inner)) {
      const { flows } = this.valueAt(this.summary.paths.all[key] as AccessPath);
      if (flows.length > 0) facts = factsWith(facts, flows, fact);
    }
    return facts;
  }
}
