import { chmodSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { temporaryFolder } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { dataPaths, prepareDataFolder } from "./data-folder.ts";

const modeOf = (path) => (statSync(path).mode & 0o777).toString(8);

test.each([
  [{ dataDir: "/data" }, "/data", "/data/patchbay.db"],
  [{ databasePath: "/db/x.db" }, "/db", "/db/x.db"],
  [{ dataDir: "/data", databasePath: "/db/x.db" }, "/data", "/db/x.db"],
  [{ dataDir: "~/gw" }, join(homedir(), "gw"), join(homedir(), "gw/patchbay.db")],
])("%j is the folder %s and the database %s", (options, folder, database) => {
  expect(dataPaths(options)).toMatchObject({ folder, database });
});

test("a folder that is the gateway's alone is made private; one that holds other files is left", () => {
  const [own, shared] = [temporaryFolder(), temporaryFolder()];
  writeFileSync(join(own, "patchbay.db-wal"), "");
  writeFileSync(join(shared, "notes.txt"), "");
  for (const dataDir of [own, shared]) {
    chmodSync(dataDir, 0o755);
    prepareDataFolder(dataPaths({ dataDir }));
  }
  expect([own, shared].map(modeOf)).toEqual(["700", "755"]);
});

test("a file in the folder's place is named as the cause", () => {
  const dataDir = join(temporaryFolder(), "file");
  writeFileSync(dataDir, "");
  expect(() => prepareDataFolder(dataPaths({ dataDir }))).toThrow(`Cannot use the data folder ${dataDir}`);
});
