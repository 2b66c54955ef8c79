import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { LONGEST_SOURCE, type Sources } from "../edit/project.js";
import type { Location } from "./repository.js";

export function sourcesOnDisk({ root, folder }: Location): Sources {
  function attempt<Value>(read: () => Value): Value | undefined {
    try {
      return read();
    } catch {
      return undefined;
    }
  }
  function read(file: string): string | undefined {
    const found = statSync(file, { throwIfNoEntry: false });
    return found?.isFile() && found.size <= LONGEST_SOURCE ? readFileSync(file, "utf8") : undefined;
  }
  return {
    folder,
    sources: (file) => attempt(() => read(join(root, file))),
    filesIn: (path) => attempt(() => readdirSync(join(root, path))) ?? [],
  };
}
