// Where a failing test and its frames are in the project.
import { localFrames } from "../group/frames.js";
import { withoutCase } from "../group/subject.js";
import { splitId, type TestCase } from "../test-run.js";
import { goFilesIn } from "./imports.js";
import type { Definition } from "./outline.js";
import { type Project, stemOf } from "./project.js";

export interface Place {
  readonly file: string;
  readonly line: number;
  /** The function that the report names there. */
  readonly function?: string;
}

export interface PlacedTest {
  readonly file: string | undefined;
  /** Otherwise `file` is only the outermost that it failed in. */
  readonly isOwnFile: boolean;
  /** The test's own function. */
  readonly definition: Definition | undefined;
  /** Its suites and its own title. */
  readonly titles: readonly string[];
  /** The outermost first. */
  readonly frames: readonly Place[];
}

export function placeTest(test: TestCase, project: Project): PlacedTest {
  const { module = "" } = test;
  const titles = test.titles ?? splitId(test.id).titles;
  const frames = localFrames(test).flatMap((frame) => {
    const file = project.locate(frame.file, module);
    return file === undefined ? [] : { ...frame, file };
  });
  const goFolder = project.goFolder(module);
  const files = goFolder === undefined ? [project.locate(module) ?? frames[0]?.file] : goFilesIn(goFolder, project);
  const name = goFolder === undefined ? withoutCase(test.id).split("::").at(-1) : titles[0];
  for (const file of files) {
    const definition = file === undefined ? undefined : definitionIn(file, name, titles, frames, project);
    if (definition) return { file, isOwnFile: true, definition, titles, frames };
  }
  const file = goFolder === undefined ? files[0] : frames[0]?.file;
  const isOwnFile = file !== undefined && (file === project.locate(module) || module.endsWith(`.${stemOf(file)}`));
  return { file, isOwnFile, definition: undefined, titles, frames };
}

function definitionIn(
  file: string,
  name: string | undefined,
  titles: readonly string[],
  frames: readonly Place[],
  project: Project,
): Definition | undefined {
  const { definitions, owners, lines } = project.outline(file);
  const running = frames.flatMap((frame) => (frame.file === file && owners[frame.line - 1]) || []);
  const isNamed = (each: Definition): boolean => each.name === name && each !== definitions[0];
  const isBlock = (each: Definition): boolean => each.name === "" && each !== definitions[0];
  const title = titles.at(-1);
  return (
    running.find((each) => isNamed(each) || isBlock(each)) ??
    definitions.find((each) => isNamed(each) || (isBlock(each) && title && lines[each.line - 1]?.includes(title)))
  );
}
