// Globals and the fields of structs keep data from one entry into the program to the next. Each is a cell that
// holds whatever any function stores in it. The name of a cell ends with `*` for what a pointer there points to.
import { memo } from "../../../memo.js";
import type { Variable } from "../../parse/syntax.js";
import type { AccessPath } from "../domain/access-path.js";
import { flatten } from "../domain/join.js";
import { isField, POINTEE } from "../domain/path-step.js";
import type { Flow, Value } from "../domain/value.js";
import { load } from "../solver/memory.js";
import type { Run } from "../solver/run.js";

const POINTED_TO = "*";

const globalNumbers = new WeakMap<Variable, number>();
let globalCount = 0;

function globalCell({ variable }: AccessPath): string | undefined {
  return variable?.storage === "global"
    ? `${variable.name}#${memo(globalNumbers, variable, () => ++globalCount)}`
    : undefined;
}

/** The cells that an access path may get its data from, the nearest first. */
export function cellsOf(path: AccessPath): string[] {
  const fields: string[] = [];
  let suffix = "";
  for (let at: AccessPath | undefined = path; at; at = at.parent) {
    if (at.step === POINTEE) suffix = POINTED_TO;
    else if (isField(at.step) && !(at.variable && !at.parent)) fields.push(at.step.key + suffix);
  }
  const global = globalCell(path);
  if (!global) return fields;
  // The fields of one global are told from those of another of its type.
  return [...(path.pointers === 0 ? fields.map((field) => `${global} ${field}`) : fields), global + suffix];
}

/** Raises an obligation that puts each flow of a value in the cell of its access path. */
export function publish(run: Run, path: AccessPath, value: Value): void {
  if (path.taint) return;
  const [nearest] = cellsOf(path);
  const cells = nearest === undefined ? [] : [...new Set([nearest, nearest.replace(/^\S+ /, "")])];
  const put = (flows: readonly Flow[], suffix: string): void => {
    for (const flow of flows.filter((each) => each.path !== path))
      for (const cell of cells) {
        const label = cell.endsWith(suffix) ? cell : cell + suffix;
        run.raised.push({
          kind: "store",
          flow,
          to: run.site(lastLineOf(run, flow), label.replace(/#\d+ ?|[^ ]*\.|\*/g, ""), label),
        });
      }
  };
  put(value.flows, "");
  for (const target of value.targets) put(withoutFields(run, load(run, target.path)), POINTED_TO);
  for (const flow of value.flows)
    if (!flow.isComputed && !flow.isNumeric)
      put(
        withoutFields(run, load(run, run.paths.child(flow.path, POINTEE))).filter(
          ({ path: inner }) => inner.taint && !flow.path.taint,
        ),
        POINTED_TO,
      );
  for (const [step, part] of value.parts ?? []) publish(run, run.paths.child(path, step), part);
}

/** The line of this function at which the data was last seen. */
function lastLineOf({ body }: Run, { trail }: Flow): number {
  let last = trail;
  while (last && "second" in last) last = last.second;
  return last?.body === body ? last.line : body.line;
}

/** Fields have cells of their own. */
function withoutFields(run: Run, value: Value): readonly Flow[] {
  const strip = (outer: Value): Value => ({
    ...outer,
    parts:
      outer.parts &&
      new Map([...outer.parts].filter(([step]) => !isField(step)).map(([step, part]) => [step, strip(part)])),
  });
  return flatten(strip(value), run).flows;
}
