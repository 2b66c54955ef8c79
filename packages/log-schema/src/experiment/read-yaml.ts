// A YAML file whose values can be traced to their lines.
import { type Diagnostic, fail, ok, type Result } from "@kit/core";
import { readText } from "@tooling/command";
import { isCollection, isMap, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import type { LogCode } from "../codes.js";
import type { Path } from "../fields/path.js";

export interface YamlFile {
  readonly value: unknown;
  /** With the file, and the line of its `path` under `outer`, or of the nearest part that is there. */
  readonly placed: (diagnostic: Diagnostic<LogCode>, outer?: Path) => Diagnostic<LogCode>;
}

const MAX_BYTES = 2 ** 20;

export async function readYaml(file: string): Promise<Result<YamlFile, LogCode>> {
  const text = await readText(file, MAX_BYTES);
  if (!text.ok) return fail(text.diagnostics.map((each) => ({ ...each, file })));
  const lineCounter = new LineCounter();
  const document = parseDocument(text.value.replace(/\r\n?/g, "\n"), {
    lineCounter,
    prettyErrors: false,
    merge: true,
    logLevel: "error",
  });
  const refusal = (message: string, line?: number): Result<never, LogCode> =>
    fail({ code: "bad-experiment", severity: "error", message: `This is not valid YAML: ${message}.`, file, line });
  const [error] = document.errors;
  if (error) return refusal(error.message, lineCounter.linePos(error.pos[0]).line);

  function lineOf(path: Path): number {
    let node: unknown = document.contents;
    let offset = 0;
    for (const step of path) {
      if (!isCollection(node)) break;
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step))
        : undefined;
      const start: unknown = isMap(node) ? pair?.key : node.items[Number(step)];
      if (!isNode(start)) break;
      offset = start.range?.[0] ?? offset;
      node = pair ? pair.value : start;
    }
    return lineCounter.linePos(offset).line;
  }
  const placed: YamlFile["placed"] = (diagnostic, outer = []) => {
    const path = [...outer, ...(diagnostic.path ?? [])];
    return { ...diagnostic, file, line: lineOf(path), path };
  };
  try {
    return ok({ value: document.toJS(), placed });
  } catch (cause) {
    return refusal((cause as Error).message);
  }
}
