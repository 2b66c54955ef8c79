import { existsSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@tooling/testing";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { experimentJsonSchema } from "../experiment/experiment-shape.js";
import { call, read } from "./run.test-helpers.js";

test("the JSON Schema that ships is that of the file", async () => {
  await expect(`${JSON.stringify(experimentJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    "../programs/experiment.schema.json",
  );
});

test("init writes a file that runs and fits that schema, and replaces none", async () => {
  const cwd = scratch({
    "cases/a.txt": "Birch, 5",
    "cases/a.json": '{"vendor": "Birch", "date": "2026-03-04", "total": 5}',
  });
  expect((await call(cwd, "init")).status).toBe(0);
  expect(await call(cwd, "run", "experiment.yaml", "--dry-run")).toMatchObject({ status: 0, stderr: "" });
  const text = read(cwd, "experiment.yaml");
  expect(existsSync(join(cwd, /\$schema=(.*)/.exec(text)[1]))).toBe(true);
  const fits = new Ajv({ strict: false }).compile(experimentJsonSchema());
  const uncommented = text.replace(
    /^( *)# (?= *(?:secret|price|judge|elsewhere|model|base_url|api_key_env|prompt_file):)/gm,
    "$1",
  );
  expect([text, uncommented, text.replace("vendor: text", "vendor: txet")].map((each) => fits(parse(each)))).toEqual([
    true,
    true,
    false,
  ]);
  expect(await call(cwd, "init")).toMatchObject({ status: 1, stderr: expect.stringContaining("file-exists") });
});
