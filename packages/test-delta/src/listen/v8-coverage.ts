// Which of the watched lines each test runs, by V8's precise coverage, and which of the watched files it opens.
import fs from "node:fs";
import type { Debugger, Session as Inspector, Profiler } from "node:inspector";
import { createRequire, SourceMap, type SourceMapping, syncBuiltinESMExports } from "node:module";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { COVERAGE_ENDING, type Covered, REPORTS_FOLDER, type Watched } from "./protocol.js";

export interface Recorder {
  /** What has run since the last call was this test's or, with none, that of loading and of hooks. */
  readonly record: (test?: { readonly file: string; readonly titles: readonly string[] }) => void;
}

/** The offsets in a script of the tokens that come from each watched line. */
type Tokens = readonly (readonly [line: number, offset: number])[];

const INLINE_MAP = /\/\/# sourceMappingURL=data:[^,\n]*base64,([\w+/=]+)/g;
const TOKEN = /[\w$]+|[^\s\w$(){}[\];,]/g;

/** Call it before the watched files are loaded: V8 counts the blocks only of what it compiles afterwards. */
export function startRecording(folder: string, watched: Watched): Recorder {
  const { Session }: { Session: typeof Inspector } = createRequire(process.execPath)("node:inspector");
  // A test may mock these.
  const [{ stringify }, { appendFileSync }] = [JSON, fs];
  const session = new Session();
  session.connect();
  /** In its own thread, the inspector answers at once. */
  function ask<Answer>(method: string, params?: object): Answer | undefined {
    let answer: unknown;
    session.post(method, params, (_error, result) => {
      answer = result;
    });
    return answer as Answer | undefined;
  }
  ask("Profiler.enable");
  ask("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  const output = join(folder, REPORTS_FOLDER, `${process.pid}-${process.hrtime.bigint()}${COVERAGE_ENDING}`);
  const opened = watchOpenings(watched);
  const tokensById = new Map<string, Tokens>();

  function record(test?: Parameters<Recorder["record"]>[0]): void {
    const all = ask<Profiler.TakePreciseCoverageReturnType>("Profiler.takePreciseCoverage")?.result ?? [];
    const scripts = all.map((script) => ({ ...script, file: pathOf(script.url) })).filter(({ file }) => watched[file]);
    const fresh = scripts.filter(({ scriptId }) => !tokensById.has(scriptId));
    if (fresh.length > 0) ask("Debugger.enable");
    for (const { scriptId, file } of fresh) {
      const source = ask<Debugger.GetScriptSourceReturnType>("Debugger.getScriptSource", { scriptId })?.scriptSource;
      tokensById.set(scriptId, tokensOf(source ?? "", file, new Set(watched[file])));
    }
    if (fresh.length > 0) ask("Debugger.disable");
    const lines: Record<string, number[]> = {};
    for (const { scriptId, file, functions } of scripts)
      lines[file] = [...(lines[file] ?? []), ...linesRun(tokensById.get(scriptId) ?? [], functions)];
    const covered: Covered = { test: test && [test.file, ...test.titles].join(" > "), lines, opened: [...opened] };
    opened.clear();
    appendFileSync(output, `${stringify(covered)}\n`);
  }
  return { record };
}

function pathOf(url: string): string {
  const plain = url.split("?", 1)[0] as string;
  return plain.startsWith("file:///") ? fileURLToPath(plain) : plain;
}

function tokensOf(source: string, file: string, wanted: ReadonlySet<number>): Tokens {
  const inline = [...source.matchAll(INLINE_MAP)].at(-1);
  const map = inline && new SourceMap(JSON.parse(Buffer.from(inline[1] as string, "base64").toString()));
  const tokens: [number, number][] = [];
  let start = 0;
  for (const [row, text] of source.slice(0, inline?.index).split("\n").entries()) {
    for (const { index } of map || wanted.has(row + 1) ? text.matchAll(TOKEN) : []) {
      const line = map ? originalLineOf(map.findEntry(row, index), row, file) : row + 1;
      if (line !== undefined && wanted.has(line)) tokens.push([line, start + index]);
    }
    start += text.length + 1;
  }
  return tokens;
}

/** The nearest mapping may be that of an earlier row, or of another source. */
function originalLineOf(mapping: Partial<SourceMapping>, row: number, file: string): number | undefined {
  const { generatedLine, originalSource = "", originalLine = 0 } = mapping;
  return generatedLine === row && basename(originalSource) === basename(file) ? originalLine + 1 : undefined;
}

/** The innermost range around a token has its count. Ranges nest, and the tokens are in order. */
function linesRun(tokens: Tokens, functions: readonly Profiler.FunctionCoverage[]): number[] {
  const waiting = functions
    .flatMap((each) => each.ranges)
    .sort((a, b) => b.startOffset - a.startOffset || a.endOffset - b.endOffset);
  const open: Profiler.CoverageRange[] = [];
  const lines = new Set<number>();
  for (const [line, offset] of tokens) {
    while ((waiting.at(-1)?.startOffset ?? Infinity) <= offset) open.push(waiting.pop() as Profiler.CoverageRange);
    while ((open.at(-1)?.endOffset ?? Infinity) <= offset) open.pop();
    if (open.at(-1)?.count) lines.add(line);
  }
  return [...lines];
}

function watchOpenings(watched: Watched): Set<string> {
  const opened = new Set<string>();
  const readers = [
    [fs, ["readFileSync", "readFile", "openSync", "open"]],
    [fs.promises, ["readFile", "open"]],
  ] as unknown as [Record<string, (...args: unknown[]) => unknown>, string[]][];
  for (const [owner, names] of readers)
    for (const name of names)
      owner[name] = new Proxy(owner[name] as (...args: unknown[]) => unknown, {
        apply(read, self, args: unknown[]): unknown {
          const path = resolve(pathOf(String(args[0])));
          if (watched[path]) opened.add(path);
          return Reflect.apply(read, self, args);
        },
      });
  syncBuiltinESMExports();
  return opened;
}
