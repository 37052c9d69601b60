import { copyFileSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeAudit } from "@patchbay/srt-toolkit";
import { temporaryFolder } from "@patchbay/test-support";
import { describe, expect, test } from "vitest";
import { tokenAudit } from "../people/audit.ts";
import { backUp, restore } from "./backup.ts";
import { dataPaths } from "./data-folder.ts";
import { withStorage } from "./storage.ts";

const tokenNames = (path) =>
  withStorage(path, async ({ tokens }) => (await tokens.list()).map(({ name }) => name));

const strayFiles = (folder) =>
  readdirSync(folder).filter((name) => !/^patchbay\.db(-wal|-shm|\.lock)?$/.test(name));

async function folderWithToken(name) {
  const paths = dataPaths({ dataDir: temporaryFolder() });
  await withStorage(paths.database, ({ tokens }) => tokens.create({ name }));
  return paths;
}

async function backupWithToken(name) {
  const file = join(temporaryFolder(), "it's a backup");
  backUp((await folderWithToken(name)).database, file);
  return file;
}

test("a backup overwrites nothing, and a failed one leaves no file", async () => {
  const { database, folder } = await folderWithToken("a");
  expect(() => backUp(database, database)).toThrow("already exists");
  expect(() => backUp(database, join(folder, "missing/backup.db"))).toThrow("no such file or directory");
  expect(strayFiles(folder)).toEqual([]);
  expect(await tokenNames(database)).toEqual(["a"]);
});

test("restoring over a crashed database keeps that one whole, with the writes in its log", async () => {
  const crashed = dataPaths({ dataDir: temporaryFolder() });
  const { database } = await folderWithToken("old");
  await withStorage(database, async ({ tokens }) => {
    await tokens.create({ name: "only in the log" });
    for (const suffix of ["", "-wal"]) copyFileSync(database + suffix, crashed.database + suffix);
  });

  const { kept } = await restore(crashed, await backupWithToken("restored"), "tester");
  expect(await tokenNames(crashed.database)).toEqual(["restored"]);
  await restore(crashed, kept, "tester");
  expect(await tokenNames(crashed.database)).toEqual(["old", "only in the log"]);
});

test("restoring through a link replaces the file that it leads to", async () => {
  const { database } = await folderWithToken("old");
  const linked = dataPaths({ dataDir: temporaryFolder() });
  symlinkSync(database, linked.database);
  await restore(linked, await backupWithToken("restored"), "tester");
  expect(await tokenNames(database)).toEqual(["restored"]);
});

test("restoring works over a database that is damaged", async () => {
  const paths = await folderWithToken("old");
  writeFileSync(paths.database, "not a database any more");
  await restore(paths, await backupWithToken("restored"), "tester");
  expect(await tokenNames(paths.database)).toEqual(["restored"]);
});

test.each([
  ["is missing", (file) => rmSync(file), "There is no file"],
  ["is empty", (file) => writeFileSync(file, ""), "it is empty"],
  ["is no database", (file) => writeFileSync(file, "some other file's text"), "not a database"],
  ["was cut short", (file) => writeFileSync(file, readFileSync(file).subarray(0, 20_000)), "malformed"],
  [
    "is from a newer version",
    (file) =>
      withStorage(file, ({ db }) =>
        db.insertInto("srt_migrations").values({ name: "9999", timestamp: "2099-01-01" }).execute(),
      ),
    "newer version",
  ],
])("a backup that %s is refused, and nothing changes", async (_, spoil, message) => {
  const paths = await folderWithToken("current");
  const file = await backupWithToken("restored");
  await spoil(file);

  await expect(restore(paths, file, "tester")).rejects.toThrow(message);
  expect(await tokenNames(paths.database)).toEqual(["current"]);
  expect(strayFiles(paths.folder)).toEqual([]);
});

describe("a token that was revoked since the backup stays revoked", () => {
  async function revokedAfterBackup() {
    const paths = await folderWithToken("kept");
    const file = join(temporaryFolder(), "backup");
    await withStorage(paths.database, async ({ db, tokens }) => {
      const token = await tokens.create({ name: "leaked" });
      backUp(paths.database, file);
      await tokens.revoke(token.id);
      await writeAudit(db, tokenAudit("me", { action: "revoke", token }));
    });
    return { paths, file };
  }

  test.for([
    ["as it is", () => {}],
    ["when the database is damaged", (database) => writeFileSync(database, "not a database any more")],
    ["when the database is lost", (database) => rmSync(database)],
    ["when only the audit log knows", (database) => rmSync(`${database}.revoked`, { force: true })],
  ])("%s, and at a second restore", async ([, spoil]) => {
    const { paths, file } = await revokedAfterBackup();
    spoil(paths.database);
    for (const _ of [1, 2]) {
      await restore(paths, file, "tester");
      expect(await tokenNames(paths.database)).toEqual(["kept"]);
    }
  });
});
