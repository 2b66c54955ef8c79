import { isRecord, quote } from "@kit/core";
import { isAlias, isScalar, parseDocument, visit } from "yaml";
import { type Frontmatter, REQUIRED_KEYS, type Report, type RequiredKey, VERSION } from "./answer.js";

const MAX_YAML_LENGTH = 2 ** 16;
const MAX_ALIASES = 100;
const ALIASES: Readonly<Record<string, RequiredKey>> = {
  case: "case_id",
  question: "question_id",
  executed_at: "generated_at",
  timestamp: "generated_at",
  schema_version: "version",
};
const IN_TARGET = { case_id: "ordinance_id", question_id: "question_id" } as const;
const MISSING = {
  case_id: "case-missing",
  question_id: "question-missing",
  generated_at: "time-missing",
  version: "version-missing",
} as const;

/** `yaml` starts at `offset` in the file. Undefined when an error was reported. */
export function readFrontmatter(
  yaml: string,
  offset: number,
  aliases: Readonly<Record<string, RequiredKey>>,
  report: Report,
  idsAreInTarget = false,
): Frontmatter | undefined {
  if (yaml.length > MAX_YAML_LENGTH)
    return void report("too-large", offset, `The frontmatter is over the limit of ${MAX_YAML_LENGTH} characters.`);
  let given: unknown;
  try {
    const document = parseDocument(yaml, { prettyErrors: false, logLevel: "error" });
    const [error] = document.errors;
    if (error)
      return void report(
        "frontmatter-invalid",
        offset + error.pos[0],
        `The frontmatter is not valid YAML: ${error.message}.`,
      );
    visit(document, (_, node, path) => {
      // A number that would be spelled otherwise, such as 007 or 1.10, is an id.
      if (isScalar(node) && /^(?:number|boolean)$/.test(typeof node.value) && String(node.value) !== node.source)
        node.value = node.source;
      if (isAlias(node) && path.some((outer) => "anchor" in outer && outer.anchor === node.source))
        throw new ReferenceError("An alias is inside its own anchor");
    });
    given = document.toJS({ maxAliasCount: MAX_ALIASES }) ?? {};
  } catch (error) {
    const { message } = error as Error;
    return void (error instanceof ReferenceError
      ? report(
          "yaml-aliases",
          offset,
          `The YAML aliases cannot be expanded within the limit of ${MAX_ALIASES}: ${message}.`,
        )
      : report("frontmatter-invalid", offset, `The frontmatter is not valid YAML: ${message}.`));
  }
  if (typeof given !== "object" || Array.isArray(given))
    return void report("frontmatter-invalid", offset, "The frontmatter must be lines of key: value.");

  const rest = new Map(Object.entries(given as object));
  const target = rest.get("target");
  if (idsAreInTarget && isRecord(target))
    for (const [key, name] of Object.entries(IN_TARGET))
      if (!rest.has(key) && name in target) rest.set(key, target[name]);
  const names = new Map(Object.entries({ ...ALIASES, ...aliases }).map(([name, key]) => [name.toLowerCase(), key]));
  const required = REQUIRED_KEYS.flatMap((key) => {
    const name = rest.has(key)
      ? key
      : [...rest.keys()].find((each) => each.toLowerCase() === key || names.get(each.toLowerCase()) === key);
    const value: unknown = rest.get(name ?? key);
    rest.delete(name ?? key);
    if (value === undefined || typeof value === "object" || String(value).trim() === "") {
      report(MISSING[key], offset, `The frontmatter gives no ${key} as text, so the file is unfit for evaluation.`);
      return [];
    }
    if (name !== key)
      report(
        "key-renamed",
        offset + Math.max(0, yaml.indexOf(name ?? "")),
        `Read ${quote(name ?? "")} as ${key}.`,
        "info",
      );
    return [[key, String(value)] as const];
  });
  const frontmatter = Object.fromEntries([...required, ...rest]) as Frontmatter;
  if (frontmatter.version !== undefined && !/^v?0\.1(?:r\+?)?$/i.test(frontmatter.version)) {
    const [, major, minor = 0] = /^v(\d+)(?:\.(\d+))?/i.exec(frontmatter.version) ?? [];
    const at = offset + Math.max(0, yaml.indexOf(frontmatter.version));
    if (Number(major) > 0 || Number(minor) > 1)
      report(
        "newer-version",
        at,
        `This file has version ${quote(frontmatter.version)}, and this Kit reads ${VERSION}. Update @kit/answer-md.`,
      );
    else
      report(
        "unknown-version",
        at,
        `Read the version ${quote(frontmatter.version)} as if it were ${VERSION}.`,
        "warning",
      );
  }
  return required.length === REQUIRED_KEYS.length ? frontmatter : undefined;
}
