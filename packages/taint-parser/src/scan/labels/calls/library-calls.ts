// Calls of functions that have no body here: those that the rules know, and those that nothing does.

import { nameOf, withoutCasts } from "../../parse/syntax.js";
import { isLink, points } from "../../parse/types.js";
import { type CallRules, defaultRuleOf, hasFlag } from "../../rules/compile-rules.js";
import type { CallSource, Sanitizer, SinkRule } from "../../rules/rule-data.js";
import { copyOf, mergeFlows } from "../domain/join.js";
import { UNREACHED } from "../domain/state.js";
import { CLEAN, computed, type Flow, isConfidential, madeOf, mayBeUntrusted, type Value } from "../domain/value.js";
import { load, store, withFlows } from "../solver/memory.js";
import { noteChecked, requirePrivate } from "../solver/raise.js";
import { sealed } from "../solver/secrets.js";
import type { CallSite } from "./call-site.js";
import { PROPAGATORS } from "./propagators.js";

export function checkSinks(at: CallSite, { sinks }: CallRules): void {
  for (const sink of sinks) if (sink.argument < at.call.args.length) checkSink(at, sink);
}

export function applyEffects(at: CallSite, { propagators, sources, sanitizers, exits, isUnfollowed }: CallRules): void {
  if (isUnfollowed) at.run.raise({ kind: "escape", flow: at.fresh(), to: at.site(at.name) });
  for (const propagator of propagators) PROPAGATORS[propagator.how](at, propagator);
  for (const source of sources) applySource(at, source);
  for (const sanitizer of sanitizers) applySanitizer(at, sanitizer);
  if (exits) at.run.state = UNREACHED;
}

function checkSink(at: CallSite, { argument, use = "text", rule, isPath }: SinkRule): void {
  const { run } = at;
  if (!rule && !defaultRuleOf(use, run.rules.reports)) return;
  const to = Object.assign(at.site(rule), { isPath });
  if (use === "size" || use === "allocation") return;
  if (use === "compared") {
    for (const { path } of at.buffers(argument)) {
      requirePrivate(run, "compared", path, at.line, at.name);
      noteChecked(run, path, at.line);
    }
  } else if (use === "text" || use === "format") {
    for (const flow of at.text(argument)) if (mayBeUntrusted(flow)) run.raise({ kind: use, flow, to });
  } else {
    const flows = points(at.type(argument)) ? at.data(argument) : at.value(argument).flows;
    for (const flow of flows) run.raise({ kind: "output", flow, to });
  }
}

function applySource(at: CallSite, { into, gives, kind, doubt, unless = [] }: CallSource): void {
  if (hasFlag(at.call, unless) || gives === "size") return;
  const data = madeOf([at.fresh("", kind, doubt)]);
  if (into !== "return") at.write(into, data, true);
  else at.result = gives === "number" || gives === "byte" ? data : at.allocate(data);
}

function applySanitizer(at: CallSite, { into = "return", removes, from }: Sanitizer): void {
  const { run, line } = at;
  const input = copyOf(madeOf(from === undefined ? [] : at.data(from)), `e${at.call.id}`, run).flows;
  const output =
    removes === "secret"
      ? madeOf(sealed(run, input, line))
      : removes === "nothing"
        ? madeOf(input.map((flow) => (isConfidential(flow) ? at.fresh("plain", "secret") : flow)))
        : CLEAN;
  if (into === "return") {
    at.result = output === CLEAN ? CLEAN : withFlows(run, at.allocate(output), output.flows);
    return;
  }
  for (const { path } of from === undefined ? [] : at.buffers(into))
    if (at.buffers(from).some((source) => source.path.object === path.object))
      requirePrivate(run, "changed", path, line, at.name);
  at.write(into, output, true);
}

/**
 * It is taken to give back something of what it was given, in its result and in each number whose address it has.
 * `isNamedElsewhere`: the function has a body that could not be read, which is told anyway.
 */
export function applyUnknown(at: CallSite, isNamedElsewhere: boolean): void {
  const { run, call } = at;
  const slots = [...call.args.keys()];
  const given = mergeFlows(
    slots.flatMap((slot) => {
      const flows = points(at.type(slot)) || at.value(slot).targets.length > 0 ? at.data(slot) : at.value(slot).flows;
      // Whether a caller's struct has untrusted data somewhere in it says little.
      return isLink(at.type(slot)) ? flows.filter(({ path }) => path.taint) : flows;
    }),
    run,
  );
  const isCipher = run.rules.isCipher(at.name);
  for (const flow of isNamedElsewhere ? [] : given)
    if (mayBeUntrusted(flow) || (isConfidential(flow) && !isCipher))
      run.raise({ kind: "escape", flow, to: at.site(at.name) });

  const guessed = (tag: number | string): Value => {
    const flows = given.filter(mayBeUntrusted).map(
      (flow): Flow => ({
        ...computed(flow),
        isGuess: true,
        hidesSecret: true,
        readFrom: undefined,
      }),
    );
    return copyOf(madeOf(flows), `u${call.id}.${tag}`, run);
  };
  for (const slot of slots) {
    for (const { path, index } of at.value(slot).targets) {
      if (index !== "whole") continue;
      const old = load(run, path);
      const pointee = withoutCasts(call.args[slot] ?? call);
      const isNumber = pointee.kind === "address" && pointee.of.type.kind === "number";
      // What was known of it may no longer hold.
      store(
        run,
        path,
        withFlows(run, { ...old, constant: undefined, outcomes: undefined }, isNumber ? guessed(slot).flows : []),
        true,
      );
    }
  }
  const result = guessed("result");
  at.result =
    result.flows.length > 0 && call.type.kind !== "number" ? withFlows(run, at.allocate(result), result.flows) : result;
  if (isCipher) sealOutputs(at);
}

/** A cipher that is only known by its name writes to the buffers that are not named like secrets or, with none, to its first. */
function sealOutputs(at: CallSite): void {
  const { run, call } = at;
  const buffers = [...call.args.entries()].filter(([, arg]) => points(arg.type));
  const plain = buffers.filter(([, arg]) => !run.rules.isSecret(nameOf(arg) ?? ""));
  for (const [slot] of plain.length > 0 ? plain : buffers.slice(0, 1))
    at.write(slot, madeOf(sealed(run, at.data(slot), at.line)), true);
}
