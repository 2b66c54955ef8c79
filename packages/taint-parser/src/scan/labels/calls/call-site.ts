// A call of a function that has no body here, with the ways to read and write through its arguments.

import { type Call, nameOf } from "../../parse/syntax.js";
import { type CType, UNKNOWN } from "../../parse/types.js";
import { followedBy, type Step } from "../../trail.js";
import { flatten, mergeFlows, part, targetsOf } from "../domain/join.js";
import type { Site } from "../domain/obligation.js";
import { FIRST_ELEMENT } from "../domain/path-step.js";
import { withFacts } from "../domain/state.js";
import { CLEAN, type Flow, mapAllFlows, type Target, type Value } from "../domain/value.js";
import { contentOf, dataOf, storeContent, textOf } from "../solver/memory.js";
import { requireFirstRead, requireNoSecret } from "../solver/raise.js";
import type { Run } from "../solver/run.js";
import { secretsWithin } from "../solver/secrets.js";

type Slot = number | "return" | undefined;

export class CallSite {
  result: Value = CLEAN;
  readonly line: number;

  constructor(
    readonly run: Run,
    readonly call: Call,
    readonly name: string,
    private readonly args: readonly Value[],
  ) {
    this.line = call.line;
  }

  site(label?: string): Site {
    return this.run.site(this.line, this.name, label);
  }

  /** An argument that the call lacks is clean. */
  value(slot: Slot): Value {
    return (typeof slot === "number" && this.args[slot]) || CLEAN;
  }

  type(slot: Slot): CType {
    return (typeof slot === "number" && this.call.args[slot]?.type) || UNKNOWN;
  }

  /** Where an argument points. */
  buffers(slot: Slot): readonly Target[] {
    return targetsOf(this.value(slot), this.run);
  }

  /** The marks of a struct at that argument that has a secret among its fields. */
  secretsIn(slot: Slot): Flow[] {
    const written = typeof slot === "number" ? this.call.args[slot] : undefined;
    return written ? secretsWithin(this.run, written) : [];
  }

  data(slot: Slot): readonly Flow[] {
    return mergeFlows([...dataOf(this.run, this.value(slot)), ...this.secretsIn(slot)], this.run);
  }

  /** The variable that an argument points to. */
  pointee(slot: Slot): Value {
    return withFacts(
      part(contentOf(this.run, this.value(slot), this.call.id), FIRST_ELEMENT, this.run),
      this.run.state.facts,
    );
  }

  text(slot: Slot): readonly Flow[] {
    const flows = textOf(this.run, this.value(slot));
    for (const { path } of this.buffers(slot)) requireFirstRead(this.run, path, flows, this.line, this.name);
    return flows;
  }

  /** New untrusted data. `part` keeps apart several pieces of one call. */
  fresh(part = "", taint: "untrusted" | "secret" = "untrusted", doubt?: Step["doubt"]): Flow {
    const sentence = `${this.name} gives ${taint === "secret" ? "a secret" : "untrusted data"}`;
    return this.run.source(taint, `${this.call.id} ${part}`, this.line, sentence, {
      doubt,
      call: { id: this.call.id, name: this.name },
    });
  }

  /** Writes to where an argument points. */
  write(slot: Slot, content: Value, replaces: boolean): void {
    const { run } = this;
    const written = typeof slot === "number" ? this.call.args[slot] : undefined;
    const buffers = this.buffers(slot);
    requireNoSecret(run, flatten(content, run).flows, buffers, this.site());
    storeContent(run, buffers, this.copied(content, written && nameOf(written)), replaces);
  }

  /** Makes the result point to new memory. */
  allocate(content: Value, size: Pick<Target, "room"> = {}): Value {
    const path = this.run.paths.root(`heap ${this.call.id}`, { kind: "heap" });
    const targets: Target[] = [{ path, index: 0, ...size }];
    storeContent(this.run, targets, this.copied(content, "new memory"), true);
    return { ...CLEAN, targets };
  }

  private copied(content: Value, name = "memory"): Value {
    const step = this.run.step("copy", this.line, `${this.name} puts it in ${name}`);
    return mapAllFlows(content, (flow) => ({
      ...flow,
      readFrom: undefined,
      // What the call itself gives needs no second step.
      trail:
        flow.trail === flow.path.source && flow.path.source?.line === this.line
          ? flow.trail
          : followedBy(flow.trail, step),
    }));
  }
}
