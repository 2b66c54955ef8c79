import { readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { createExtractor, type Extractor } from "@kit/code-extractor/node";
import type { Diagnostic } from "@kit/core";
import { describeFileError } from "@tooling/command";
import { C_FILE, type Sources } from "../sources.js";

/** Reads only inside `root`, whatever path is asked for. */
export function sourcesIn(root: string): Sources {
  return sourcesOf(createExtractor({ root }));
}

function sourcesOf(extractor: Extractor): Sources {
  return (file) => {
    const index = extractor.open(file);
    return index.ok ? index.value.source : undefined;
  };
}

/** The C and C++ files under `root`, by their paths from it. Hidden folders and node_modules are left out. */
export function readFolder(root: string): { files: Map<string, string>; sources: Sources; diagnostics: Diagnostic[] } {
  const files = new Map<string, string>();
  const diagnostics: Diagnostic[] = [];
  const extractor = createExtractor({ root });
  try {
    const paths = readdirSync(root, { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory() && C_FILE.test(entry.name))
      .map((entry) => relative(root, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
      .filter((path) => !/(?:^|\/)(?:\.|node_modules\/)/.test(path));
    for (const file of paths.sort()) {
      const index = extractor.open(file);
      diagnostics.push(...index.diagnostics.map((each) => ({ ...each, file })));
      if (index.ok) files.set(file, index.value.source);
    }
  } catch (error) {
    diagnostics.push({
      code: "unreadable-file",
      severity: "error",
      message: `Cannot read the folder: ${describeFileError(error)}.`,
      file: root,
    });
  }
  return { files, sources: sourcesOf(extractor), diagnostics };
}
