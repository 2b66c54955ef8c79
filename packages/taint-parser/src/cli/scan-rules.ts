// The rules of a scan, as the command takes them and tells of them.
import { ok, type Result } from "@kit/core";
import * as z from "zod";
import type { Analysis } from "../findings/analysis.js";
import { defaultRules } from "../program/default-rules.js";
import { isBuiltIn, type RulesOption } from "../scan/rules/compile-rules.js";
import { pageOf } from "../scan/rules/help.js";
import type { Folder } from "./folder.js";
import { readJsonFile } from "./read-json.js";

/** Set by the build: where the package's files are on the web. Empty but in a published package. */
declare const PACKAGE_URL: string;

export interface GivenRules {
  /** That of the built-in rules, or the file's. */
  readonly name: string;
  readonly option: RulesOption | undefined;
}

export async function readRules(name: string | undefined, { files }: Folder): Promise<Result<GivenRules>> {
  if (name === undefined || isBuiltIn(name)) return ok({ name: name ?? defaultRules(files.values()), option: name });
  const read = await readJsonFile(name, z.record(z.string(), z.unknown()));
  return read.ok ? ok({ name, option: read.value.data }) : read;
}

/** Of rules that the scan has accepted. */
export function disabledIn({ option }: GivenRules): string[] | undefined {
  return typeof option === "object" && option.disable ? Object.values(option.disable).flat() : undefined;
}

export function withRuleLinks(analysis: Analysis): Analysis {
  const linked = analysis.rule_help?.map((help) => ({ ...help, url: `${PACKAGE_URL}/${pageOf(help.id)}` }));
  return PACKAGE_URL ? { ...analysis, rule_help: linked } : analysis;
}
