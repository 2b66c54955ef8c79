// How library functions move labels. Rules say which function does which, with which arguments.
import { isDangerous } from "../../control-flow/screening.js";
import { readFormat } from "../../parse/formats.js";
import { type FieldIdentity, fieldIdentity } from "../../parse/syntax.js";
import { CHAR, pointeeOf } from "../../parse/types.js";
import type { Propagator } from "../../rules/rule-data.js";
import { isText } from "../domain/access-path.js";
import { copyOf, deriveFlow, joinAll, joinFlows, mergeFlows, targetsOf } from "../domain/join.js";
import { FIRST_ELEMENT, NUMBER } from "../domain/path-step.js";
import {
  CLEAN,
  computed,
  type Facts,
  FIXED,
  type Flow,
  madeOf,
  mapAllFlows,
  mapFlows,
  SEARCHED,
  UNCHECKED,
  type Value,
} from "../domain/value.js";
import { advance } from "../solver/arithmetic.js";
import { factsWith } from "../solver/conditions.js";
import { contentOf, elementAt, load, store, storeContent, textIn, textOf, withFlows } from "../solver/memory.js";
import { requirePrivate, requireUnchecked } from "../solver/raise.js";
import type { CallSite } from "./call-site.js";

type Apply = (at: CallSite, pass: Propagator) => void;

const MSG_IOV = fieldIdentity("msghdr", "msg_iov", { isLink: true });
const IOV_BASE = fieldIdentity("iovec", "iov_base");

const asDigits = (flow: Flow): Flow => ({ ...flow, isNumeric: true });
const asLength = (flow: Flow): Flow => ({ ...flow, isNumeric: true, hidesSecret: true });

/** What is written through a pointer to one variable. */
const arrayOf = (only: Value): Value => ({ ...CLEAN, parts: new Map([[FIRST_ELEMENT, only]]) });

function pointerInto(at: CallSite, string: number | undefined): Value {
  at.text(string);
  return advance(at.run, { value: at.value(string), type: { kind: "pointer", to: CHAR } }, CLEAN);
}

/** With the digits in it, which `text` leaves out. */
function stringAt(at: CallSite, from: number | undefined): readonly Flow[] {
  const digits = at.data(from).filter(({ isNumeric, path }) => (isNumeric || !path.taint) && !isText(path));
  return joinFlows(at.text(from), digits.map(asDigits), "both", at.run);
}

function writeText(at: CallSite, { to }: Propagator, flows: readonly Flow[], replaces: boolean): void {
  at.write(to, madeOf(flows), replaces);
  if (to !== undefined && at.value(to).constant !== 0) at.result = at.value(to);
}

function formatted(at: CallSite, { format = 0 }: Propagator): readonly Flow[] {
  const first = format + 1;
  const pieces = readFormat(at.call.args[format], "print", at.call.args.length - first).conversions.flatMap(
    ({ argument, is }) => {
      const value = at.value(first + argument);
      if (is === "number") return value.flows.map(asDigits);
      if (is === "unknown") return joinFlows(textOf(at.run, value), value.flows.map(asDigits), "both", at.run);
      return is === "character" ? textIn(at.run, value.flows) : stringAt(at, first + argument);
    },
  );
  return mergeFlows([...at.text(format), ...pieces], at.run);
}

function numberFrom(at: CallSite, flows: readonly Flow[]): Value {
  return madeOf(flows.map((flow) => asDigits(deriveFlow(flow, NUMBER, at.run))));
}

function coversAll(at: CallSite, to: Propagator["to"], size: number | undefined): boolean {
  const { constant = Infinity } = at.value(size);
  return at.buffers(to).every(({ room = 0 }) => constant >= room - 1);
}

function factsOf(at: CallSite, flows: readonly Flow[], vetting: number): Facts {
  return factsWith(undefined, flows, { vetting, checks: at.run.step("check", at.line, "") });
}

/** A number that is made from its last two arguments, or from the first two and put in `to`. */
const combines: Apply = (at, { to }) => {
  const first = to === undefined ? at.call.args.length - 2 : 0;
  const value = madeOf(joinFlows(at.value(first).flows, at.value(first + 1).flows, "both", at.run).map(computed));
  if (to === undefined) at.result = value;
  else at.write(to, arrayOf(value), true);
};

export const PROPAGATORS: Readonly<Record<Propagator["how"], Apply>> = {
  /** `size` bytes go `from` one buffer `to` another. */
  copy(at, { from, to, size }) {
    const { run } = at;
    const sources = at.buffers(from);
    const content = withFlows(run, contentOf(run, at.value(from), at.call.id), at.secretsIn(from));
    for (const { path } of at.buffers(to))
      if (sources.some((source) => source.path.object === path.object))
        requirePrivate(run, "changed", path, at.line, at.name);
    for (const source of sources) requireUnchecked(run, source, at.line, at.name);
    // A copy of a variable is the same data. One from elsewhere in memory is new each time.
    const isVariable = sources.every(({ path, index }) => path.kind === "local" && index === "whole");
    const copy = isVariable ? content : copyOf(content, `c${at.call.id}`, run);
    const element = pointeeOf(at.type(to));
    const isOneNumber = element.kind === "number" && element.bytes > 1 && element.bytes === at.value(size).constant;
    at.write(to, isOneNumber ? mapAllFlows(copy, asDigits) : copy, coversAll(at, to, size));
    at.result = at.value(to);
  },
  /** `size` clean bytes go `to` a buffer. */
  fill: (at, { to, size }) => at.write(to, CLEAN, coversAll(at, to, size)),
  /** A string goes `from` one buffer `to` another, whole or up to `size`. */
  "copy-text": (at, pass) => writeText(at, pass, stringAt(at, pass.from), true),
  append: (at, pass) => writeText(at, pass, stringAt(at, pass.from), false),
  /** As `sprintf` or, with `size`, `snprintf`. */
  format: (at, pass) => at.write(pass.to, madeOf(formatted(at, pass)), true),
  /** As `sscanf` or, without `from`, `scanf`. */
  scan(at, { from, format = 0 }) {
    const first = format + 1;
    const data = from === undefined ? [at.fresh()] : at.data(from);
    const text = madeOf(from === undefined ? textIn(at.run, data) : at.text(from));
    for (const { argument, is } of readFormat(at.call.args[format], "scan", at.call.args.length - first).conversions) {
      const isWord = is === "string" || is === "unknown";
      at.write(
        first + argument,
        isWord ? copyOf(text, `w${at.call.id}.${argument}`, at.run) : arrayOf(numberFrom(at, data)),
        true,
      );
    }
  },
  /** An untrusted line goes `to` a buffer. */
  "read-line": (at, pass) => writeText(at, pass, textIn(at.run, [at.fresh()]), true),
  /** A string, a formatted one or else an untrusted line goes into new memory, which is returned or put in `to`. */
  duplicate(at, pass) {
    const { from, to, format } = pass;
    const pointer = at.allocate(
      madeOf(format !== undefined ? formatted(at, pass) : from !== undefined ? stringAt(at, from) : [at.fresh()]),
    );
    if (to === undefined) at.result = pointer;
    else at.write(to, arrayOf(pointer), true);
  },
  /** New memory of `size` bytes, `times` another argument, or the memory `from` at that size. */
  allocate(at, { from, size, times }) {
    const room = times === undefined ? at.value(size).constant : undefined;
    const old = targetsOf(at.value(from), at.run).filter(({ path }) => path === path.object);
    at.result =
      old.length > 0
        ? madeOf(
            [],
            old.map(({ path }) => ({ path, index: 0, room })),
          )
        : at.allocate(CLEAN, { room });
  },
  /** The length of the string `from`, or a position in it. */
  length(at, { from }) {
    at.result = madeOf(at.text(from).map(asLength));
  },
  /** The number that the string `from` spells. The pointer that `to` points to gets the rest. */
  number(at, { from, to }) {
    if (to !== undefined) at.write(to, arrayOf(pointerInto(at, from)), true);
    at.result = numberFrom(at, at.data(from));
  },
  /** The number `from`, with its bytes or its case changed. */
  same(at, { from }) {
    at.result = mapFlows(madeOf(at.value(from).flows), (flow) => ({
      ...deriveFlow(flow, NUMBER, at.run),
      readFrom: flow.readFrom,
      vetting: flow.vetting,
    }));
  },
  /** The number `from`, rounded to a multiple of the next, or divided by it. */
  round(at, { from }) {
    at.result = madeOf(at.value(from).flows.map(computed));
  },
  /** A pointer into the string `from`, or into `size` bytes there. */
  find(at, { from }) {
    at.result = pointerInto(at, from);
  },
  /** The next piece of the string `from`, of the one that `to` points to, or of the last one when given null. */
  split(at, { from, to }) {
    const { run } = at;
    const last = run.paths.root("string being split", { kind: "local" });
    const given = to === undefined ? at.value(from) : at.pointee(to);
    if (given.constant !== 0) store(run, last, given, true);
    // Each piece is checked by itself.
    const piece = copyOf(madeOf(textOf(run, load(run, last))), `t${at.call.id}`, run);
    at.result = at.allocate(mapFlows(piece, (flow) => ({ ...flow, vetting: UNCHECKED })));
  },
  /** Zero when two strings are the same. */
  equals(at) {
    const [a, b] = [at.text(0), at.text(1)];
    const isFixed = (flows: readonly Flow[]): boolean => flows.every(({ path }) => path.taint !== "untrusted");
    const known = [...(isFixed(b) ? a : []), ...(isFixed(a) ? b : [])];
    at.result = { ...CLEAN, outcomes: [undefined, factsOf(at, known, FIXED), undefined] };
  },
  /** Less than, equal to or more than zero, as some bytes are. */
  compare() {},
  /** Untrusted data goes to the first buffer of the `msghdr` that `to` points to. */
  "receive-message"(at, { to }) {
    const { run } = at;
    const inField = (pointer: Value, field: FieldIdentity): Value =>
      joinAll(
        targetsOf(pointer, run).map((target) =>
          load(run, run.paths.child(elementAt(run, target, 0, at.call.id), run.paths.steps.field(field))),
        ),
        run,
      );
    const buffer = inField(inField(at.value(to), MSG_IOV), IOV_BASE);
    storeContent(run, targetsOf(buffer, run), madeOf([at.fresh()]), true);
  },
  /** Null when the string `from` has none of the next argument. */
  excludes(at, { from = 0 }) {
    const sought = at.call.args[from + 1];
    if (sought && isDangerous(sought))
      at.result = { ...at.result, outcomes: [null, factsOf(at, at.text(from), SEARCHED), undefined] };
  },
  /** Not zero when the character `from` is of some class. Letters and digits are harmless. */
  classify(at, { from, accepts, vets = accepts === undefined }) {
    if (vets) at.result = { ...CLEAN, outcomes: [null, undefined, factsOf(at, at.value(from).flows, SEARCHED)] };
  },
  /** How many of `size` bytes it has taken, or -1. */
  count() {},
  min: combines,
  max: combines,
  /** The result of these says whether the arithmetic wrapped. */
  add: combines,
  subtract: combines,
  multiply: combines,
};
