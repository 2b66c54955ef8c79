// One test project per package, found by its folder.
import { readdirSync } from "node:fs";
import type { TestProjectConfiguration } from "vitest/config";

const folders: string[] = [...readdirSync("packages").map((name) => `packages/${name}`), "examples"];

export const projects: TestProjectConfiguration[] = folders.map((folder) => ({
  extends: true,
  test: { name: folder.replace("packages/", ""), include: [`${folder}/**/*.test.ts`] },
}));
