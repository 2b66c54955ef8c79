// A proof changes nothing outside its copy.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { runsOf, scratch } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { environmentsIn } from "../run/environments.js";
import { BAD_SUM, CART, git, project, run, SHOP, testsOf, write } from "../test-projects.js";
import { confinedTo, OutsideTheCopy } from "./confined-folder.js";

/** Every file, link and folder, with its bytes, mode and time. Only the history may come. */
function everythingIn(folder) {
  return fs.readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const found = fs.lstatSync(path);
    if (name === ".kit") return [];
    if (found.isDirectory()) return [path, ...everythingIn(path)];
    const content = found.isSymbolicLink() ? fs.readlinkSync(path) : fs.readFileSync(path, "latin1");
    // git renews the time of an object that it finds in use.
    return [[path, content, found.mode, path.includes(".git/objects") || found.mtimeMs]];
  });
}

test.each(["pyvenv.cfg", "conda-meta/history"])("an edit beside a %s is proved, and stays", async (marker) => {
  const root = project(
    { "backend/cart.js": CART, "backend/cart.test.js": SHOP["cart.test.js"] },
    { "backend/cart.js": BAD_SUM, [`backend/${marker}`]: "", "backend/lib/python3.12/site-packages/a.py": "" },
  );
  const before = everythingIn(root);
  const { groups } = await run(join(root, "backend"), "--prove", "--", "node", "--test");
  expect(groups).toMatchObject([{ change: { file: "backend/cart.js", line: 2, evidence: "proved" } }]);
  expect(everythingIn(root)).toEqual(before);
});

test("a folder that became a link is proved, and the files behind the link stay", async () => {
  const reads = '(await import("node:fs")).readFileSync("data/rate", "utf8") === "1"';
  const root = project({ "cart.js": CART, "a.test.js": testsOf("./cart.js", { reads }), "data/rate": "1" });
  const outside = scratch({ rate: "2" });
  fs.rmSync(join(root, "data"), { recursive: true });
  fs.symlinkSync(outside, join(root, "data"));
  const before = everythingIn(outside);
  const { groups } = await run(root, "--prove");
  expect(groups).toMatchObject([{ change: { file: "data/rate", evidence: "proved", together: [{ file: "data" }] } }]);
  expect(everythingIn(outside)).toEqual(before);
});

test("a confined folder does not pass through a link, or leave by its path", () => {
  const [folder, outside] = [scratch(), scratch({ file: "kept" })];
  const before = everythingIn(outside);
  const copy = confinedTo(folder);
  const content = { text: "lost", mode: 0o644 };
  copy.write("out", { link: outside });
  copy.write("file", { link: join(outside, "file") });
  expect(copy.read("out/file")).toBeUndefined();
  copy.remove("out/file");
  for (const path of ["out/file", "out/new/file", "../file"]) {
    expect(() => copy.write(path, content)).toThrow(OutsideTheCopy);
    expect(() => copy.copyFile(path, import.meta.filename)).toThrow(OutsideTheCopy);
    expect(() => copy.makeFolder(path)).toThrow(OutsideTheCopy);
  }
  expect(() => copy.write("file", content)).toThrow("EEXIST");
  expect(() => copy.copyFile("file", import.meta.filename)).toThrow("EEXIST");
  copy.remove("");
  expect(everythingIn(outside)).toEqual(before);
});

const NAMES = ["a", "b", "bin", "ignored", "node_modules"];
const path = fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ path, text: fc.constantFrom("one\ntwo\n", "one\n2\n", "\0") }) },
  { weight: 2, arbitrary: fc.record({ path, linkTo: fc.constantFrom("outside", "repo"), target: path }) },
  fc.record({ path, marker: fc.constantFrom("pyvenv.cfg", "conda-meta/history") }),
  fc.record({ path, movedTo: path }),
  fc.record({ path, isLinkedBack: fc.constant(true) }),
  fc.record({ path }),
);

/** Changes the tree as a person would, and so never through a link. */
function take({ path, text, linkTo, target, marker, movedTo, isLinkedBack }, top) {
  const root = join(top, "repo");
  const cleared = (file) => {
    const parts = file.split("/");
    for (const i of parts.keys()) {
      const above = join(root, ...parts.slice(0, i));
      if (fs.lstatSync(above, { throwIfNoEntry: false })?.isDirectory() === false) fs.rmSync(above);
      fs.mkdirSync(above, { recursive: true });
    }
    fs.rmSync(join(root, file), { recursive: true, force: true });
    return join(root, file);
  };
  const from = join(root, path);
  if (text) fs.writeFileSync(cleared(path), text);
  else if (linkTo) fs.symlinkSync(join(top, linkTo, target), cleared(path));
  else if (marker) fs.writeFileSync(cleared(join(dirname(path), marker)), "");
  else if (!fs.existsSync(from) || fs.realpathSync(from) !== from) return;
  else if (movedTo || isLinkedBack) {
    const moved = join(fs.mkdtempSync(join(top, "moved-")), "it");
    fs.renameSync(from, moved);
    if (movedTo) fs.renameSync(moved, cleared(movedTo));
    else fs.symlinkSync(moved, from);
  } else cleared(path);
}

test("after a proof of any edit to any tree, every byte outside the copy is the same", { timeout: 0 }, async () => {
  const steps = fc.array(step, { minLength: 4, maxLength: 12 });
  // The test never passes, so that the proof goes on to undo the whole edit, and to make a second copy.
  const fails = ["--report", "out.tap", "--", "sh", "-c", 'printf "1..1\\nnot ok 1 fails\\n" > out.tap'];
  const property = fc.asyncProperty(steps, steps, async (committed, edit) => {
    const top = scratch({ "repo/.gitignore": "ignored\nout.tap\n" });
    const root = join(top, "repo");
    for (const name of NAMES) write(top, Object.fromEntries(NAMES.map((file) => [`outside/${name}/${file}`, "kept"])));
    for (const each of committed) take(each, top);
    git(root, "init");
    git(root, "add", ".");
    git(root, "commit", "-m", "Start");
    for (const each of edit) take(each, top);
    const before = everythingIn(top);
    const { reruns, text } = await run(root, "--prove", ...fails);
    fs.rmSync(join(root, "out.tap"));
    expect(everythingIn(top)).toEqual(before);
    // A link at such a path is no part of the edit, so it stays in the way of the folder that was there.
    if (reruns === 0) expect(text).toMatch(/under `[^`]*(?:node_modules|ignored)[^`]*`, which is no folder/);
  });
  await fc.assert(property, { numRuns: runsOf(15) });
});

test("a new file among an environment's own is part of the edit, and what pip put there is not", async () => {
  const unset = '!(await import("node:fs")).existsSync("bin/mine")';
  const root = project(
    { "cart.js": CART, "a.test.js": testsOf("./cart.js", { unset }) },
    {
      "pyvenv.cfg": "",
      "lib/python3.12/site-packages/a-1.dist-info/RECORD": "../../../bin/tool,sha256=x,1\r\na.py,,\r\n",
      ...{ "bin/activate": "", "bin/tool": "", "bin/mine": "" },
    },
  );
  expect(await run(root, "--prove")).toMatchObject({
    groups: [{ change: { file: "bin/mine", evidence: "proved" } }],
  });
  const isInstalled = environmentsIn(root, new Set([""]));
  expect(["bin/activate", "bin/tool", "bin/mine", "bin"].map(isInstalled)).toEqual([true, true, false, false]);
});
