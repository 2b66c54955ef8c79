// How Maven and Gradle run only some tests.
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { splitId } from "../test-run.js";
import { distinct, LONGEST_SELECTION } from "./selection.js";

type Tool = "Maven" | "Gradle";

const CLASS = /^[\w.$]+$/;
/** Any other name is one for display, or has parameters in it. */
const METHOD = /^[\w$]+(?=\(\)$|$)/;

export function jvmToolOf([program = ""]: readonly string[]): Tool | undefined {
  const name = basename(program);
  return /^mvn[wd]?$/.test(name) ? "Maven" : /^gradlew?$/.test(name) ? "Gradle" : undefined;
}

/** Each as its class and, if that can be told, its method. None, unless all can be chosen. */
function namesOf(ids: readonly string[], separator: string): string[] {
  const parts = ids.map(splitId);
  const names = parts.map(({ module, titles }) =>
    [module, METHOD.exec(titles.join(" > "))?.[0] ?? []].flat().join(separator),
  );
  return parts.every(({ module }) => CLASS.test(module)) && names.join().length <= LONGEST_SELECTION
    ? distinct(names)
    : [];
}

/** The flags to add. `scratch` may take a file; without it they are for a person to type. */
export function jvmSelection(tool: Tool, ids: readonly string[], scratch?: string): string[] {
  const names = namesOf(ids, tool === "Maven" ? "#" : ".");
  if (names.length === 0) return [];
  if (tool === "Maven")
    return [`-Dtest=${names.join(",")}`, "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"];
  if (scratch === undefined) return names.map((name) => `--tests=${name}`);
  // `--tests` fails in each project that has none of them.
  const script = join(scratch, "selection.gradle");
  const filters = names.map((name) => `filter.includeTestsMatching('${name}')`).join("; ");
  writeFileSync(
    script,
    `allprojects { tasks.withType(Test).configureEach { ${filters}; filter.failOnNoMatchingTests = false; outputs.upToDateWhen { false }; outputs.cacheIf { false } } }\n`,
  );
  return ["--continue", "--init-script", script];
}
