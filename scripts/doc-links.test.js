import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./setup/run.js";

const PAGES = execFileSync("git", ["ls-files", "*.md"], { cwd: ROOT, encoding: "utf8" }).trim().split("\n");
const proseOf = (page) => readFileSync(join(ROOT, page), "utf8").replace(/^```[\s\S]*?^```/gm, "");

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)]*))?\)/g)].map(([link, path, anchor]) => ({
    link: `${page}: ${link}`,
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));

test("every link in the manual leads to a file and a heading", () => {
  const isBroken = ({ target, anchor }) =>
    !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  const broken = PAGES.flatMap(linksOf).filter(isBroken);
  expect(broken.map(({ link }) => link)).toEqual([]);
});

test("every page of the manual is in its contents", () => {
  const listed = linksOf("README.md").map(({ target }) => target);
  expect(PAGES.filter((page) => page.startsWith("docs/") && !listed.includes(page))).toEqual([]);
});
