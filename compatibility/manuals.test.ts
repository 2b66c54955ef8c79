// Each reference names every diagnostic code, flag and exit code that its package's source has.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { repository, runBuilt } from "@tooling/testing";
import ts from "typescript";
import { describe, expect, test } from "vitest";

/** A line of source with no text, a kind of zod's issues, and a refusal of which users see only the message. */
const NOT_DIAGNOSTICS = ["", "custom", "review-missing"];

const { config } = ts.readConfigFile(join(repository, "tsconfig.json"), ts.sys.readFile);
const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, repository);
const program = ts.createProgram(
  fileNames.filter((file) => file.includes("/src/")),
  options,
);
const checker = program.getTypeChecker();
const names = readdirSync(join(repository, "packages"));
const filesIn = (folder) =>
  program.getSourceFiles().filter(({ fileName }) => fileName.startsWith(join(repository, folder, "src")));
const manualOf = (name) => readFileSync(join(repository, "packages", name, "docs/reference.md"), "utf8");
const sectionOf = (name, title) =>
  new RegExp(`^## ${title}\\n([\\s\\S]*?)^## `, "m").exec(`${manualOf(name)}## `)?.[1] ?? "";
const hasCommand = (name) => existsSync(join(repository, "packages", name, "bin.js"));

function collect(files, pick) {
  const found = new Set();
  const visit = (node) => {
    for (const each of pick(node) ?? []) found.add(each);
    ts.forEachChild(node, visit);
  };
  files.forEach(visit);
  return [...found].sort();
}

function stringsOf(node) {
  const type = checker.getTypeAtLocation(node);
  return (type.isUnion() ? type.types : [type]).filter((each) => each.isStringLiteral()).map(({ value }) => value);
}

/** A code is in a type whose name ends in `Code`, or is the value of a property or parameter `code`. */
function codesAt(node) {
  if (ts.isTypeAliasDeclaration(node) && node.name.text.endsWith("Code")) return stringsOf(node);
  if (
    (ts.isPropertyAssignment(node) || ts.isBindingElement(node)) &&
    node.name.getText() === "code" &&
    node.initializer
  )
    return stringsOf(node.initializer);
  if (
    !ts.isCallExpression(node) ||
    !node.arguments.some((each) => ts.isStringLiteral(each) || ts.isConditionalExpression(each))
  )
    return [];
  const argument =
    node.arguments[checker.getResolvedSignature(node)?.parameters.findIndex(({ name }) => name === "code")];
  return argument ? stringsOf(argument) : [];
}

function flagsAt(node) {
  if (!ts.isCallExpression(node) || node.expression.getText() !== "parseOptions") return [];
  return checker
    .getTypeAtLocation(node.arguments[1])
    .getProperties()
    .map(({ name }) => `--${name}`);
}

const namesWord = (text, word) => new RegExp(`(?<![\\w-])${word}(?![\\w-])`).test(text);

test.each(names.filter((name) => name !== "core"))("the manual of @kit/%s has every diagnostic code", (name) => {
  const own = filesIn(`packages/${name}`);
  const codes = collect(own, codesAt).filter((code) => !NOT_DIAGNOSTICS.includes(code));
  const section = sectionOf(name, "Diagnostics");
  // A code that it only passes on is in the manual that it links to.
  const linked = names
    .filter((other) => section.includes(`../${other}/`))
    .map((other) => sectionOf(other, "Diagnostics"))
    .join();
  const isOwn = (code) => own.some(({ text }) => text.includes(`"${code}"`));
  expect(codes.length).toBeGreaterThan(4);
  expect(codes.filter((code) => !(isOwn(code) ? section : section + linked).includes(`\`${code}\``))).toEqual([]);
});

test("the codes that all commands share are on one page, which each manual links to", () => {
  const page = readFileSync(join(repository, "docs/commands.md"), "utf8");
  const codes = collect(filesIn("tooling/command"), codesAt);
  expect(codes).toContain("unreadable-file");
  expect(codes.filter((code) => !page.includes(`\`${code}\``))).toEqual([]);
  expect(names.filter((name) => hasCommand(name) && !manualOf(name).includes("docs/commands.md"))).toEqual([]);
});

describe.each(names.filter(hasCommand))("the command of @kit/%s", (name) => {
  const files = filesIn(`packages/${name}`);
  describe.each([
    ["manual", () => manualOf(name)],
    ["help", () => runBuilt(name, ["--help"]).stdout],
  ])("in its %s", (_, read) => {
    test("has every flag", () => {
      const [flags, text] = [collect(files, flagsAt), read()];
      expect(flags).not.toEqual([]);
      expect(flags.filter((flag) => !namesWord(text, flag))).toEqual([]);
    });

    test("has every exit code", () => {
      const isInterruptible = files.some(({ text }) => text.includes("EXIT_INTERRUPTED"));
      const paragraph = /^Exit code.*(?:\n.+)*/m.exec(read())?.[0] ?? "";
      expect(["0", "1", "2", "130"].filter((code) => namesWord(paragraph, code))).toEqual([
        "0",
        "1",
        "2",
        ...(isInterruptible ? ["130"] : []),
      ]);
    });
  });
});

test.each(names)("the README of @kit/%s installs it with all of Kit that it needs", (name) => {
  const read = (each, file) => readFileSync(join(repository, "packages", each, file), "utf8");
  const needs = (each) => [
    each,
    ...Object.keys(JSON.parse(read(each, "package.json")).dependencies ?? {}).flatMap((key) =>
      key.startsWith("@kit/") ? needs(key.slice(5)) : [],
    ),
  ];
  const installed = read(name, "README.md").match(/(?<=\/path\/to\/kit\/dist\/kit-)[a-z-]+(?=-\*\.tgz)/g);
  expect(new Set(installed)).toEqual(new Set(needs(name)));
});

test("every link between pages leads to a file, and to a heading that it has", () => {
  const proseOf = (file) => readFileSync(file, "utf8").replace(/^ *(`{3,})[\s\S]*?^ *\1$/gm, "");
  const anchorsOf = (file) =>
    [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, "")
        .replaceAll(" ", "-"),
    );
  const pages = execFileSync("git", ["ls-files", "*.md", ":!*fixtures*"], { cwd: repository, encoding: "utf8" })
    .trim()
    .split("\n");
  const broken = pages.flatMap((page) =>
    [
      ...proseOf(join(repository, page))
        .replace(/`[^`\n]*`/g, "")
        .matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)\s]*))?\)/g),
    ].flatMap(([link, path, anchor]) => {
      const file = join(repository, path ? join(dirname(page), path) : page);
      return existsSync(file) && (!anchor || anchorsOf(file).includes(anchor)) ? [] : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
