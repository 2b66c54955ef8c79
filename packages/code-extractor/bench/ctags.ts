import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { type FunctionRange, listFunctions } from "@kit/code-extractor";
import { unwrap } from "@kit/core";

export interface Tag {
  readonly name: string;
  readonly line: number;
  readonly end: number;
}

export function runCtags(file: string, language: "c" | "cpp"): string {
  const name = language === "c" ? "C" : "C++";
  const args = [
    `--language-force=${name}`,
    `--kinds-${name}=f`,
    "--fields=ne",
    "--excmd=number",
    "--sort=no",
    "-f",
    "-",
    file,
  ];
  return execFileSync("ctags", args, { encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
}

const lastPart = (name: string): string =>
  name.replace(/\s/g, "").replace(/.*?(?=operator\b|operator\w*\W|~?\w+$)/, "");

/** A function agrees when it has ctags' name and last line, and starts no later than the name. Lambdas are not counted. */
export function compareWithCtags(
  file: string,
  language: "c" | "cpp",
): { tags: number; missed: Tag[]; beyond: FunctionRange[] } {
  const tags = [...runCtags(file, language).matchAll(/^([^\t]+)\t.*\tline:(\d+).*\tend:(\d+)/gm)]
    .map(([, name = "", line, end]) => ({ name, line: Number(line), end: Number(end) }))
    .filter(({ name }) => !name.startsWith("__anon"));
  const beyond = new Set(unwrap(listFunctions(readFileSync(file, "utf8"), { language })));
  const missed = tags.filter(({ name, line, end }) => {
    const same = [...beyond].find(
      (each) => each.endLine === end && each.startLine <= line && lastPart(each.name) === lastPart(name),
    );
    return !(same && beyond.delete(same));
  });
  return { tags: tags.length, missed, beyond: [...beyond] };
}
