import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@patchbay/test-support";
import { freshPostgres } from "@patchbay/test-support/postgres";
import { expect, test } from "vitest";
import { startTestGateway } from "../../test/gateway.ts";
import { passwordMatches } from "../people/passwords.ts";
import { backUp, restore } from "./backup.ts";
import { backUpPostgres, restoreToPostgres } from "./postgres-backup.ts";
import { withStorage } from "./storage.ts";

const ACTOR = { id: "command:test", name: "test", kind: "command" };
const OLD = "the old password";

test.for(["SQLite", "PostgreSQL"])(
  "a restore gives back no access that was taken away, on %s",
  async (kind) => {
    const databaseUrl = kind === "PostgreSQL" ? await freshPostgres() : undefined;
    const gateway = await startTestGateway({ databaseUrl });
    const [admin, file, { paths }] = [await gateway.logIn(), join(temporaryFolder(), "backup"), gateway];
    const made = async (path, body) => (await admin("POST", path, body)).body.data;
    const route = { name: "Show", tags: ["news", "sport"], destinations: [{ schema: "HLS" }] };
    await made("/api/tools/create_route", { route });
    await made("/api/tools/get_connect_info", { route_id: "Show", reveal: true });
    const leaked = await made("/api/tokens", { token: { name: "leaked" } });
    await made("/api/tokens", { token: { name: "kept" } });
    const ids = {};
    for (const [name, role] of Object.entries({ ann: "admin", bob: "read", cy: "operate", gone: "admin" }))
      ids[name] = (await made("/api/users", { user: { name, role, password: OLD } })).id;
    await (databaseUrl ? backUpPostgres(databaseUrl, file) : backUp(paths.database, file));

    await admin("DELETE", `/api/tokens/${leaked.id}`);
    await admin("DELETE", `/api/users/${ids.gone}`);
    await admin("PUT", `/api/users/${ids.ann}`, { user: { role: "read", tags: ["news"] } });
    await admin("PUT", `/api/users/${ids.bob}`, { user: { role: "admin", password: "a new password" } });
    await gateway.stop();
    expect(readFileSync(`${paths.database}.revoked`, "utf8")).not.toContain("argon2");
    rmSync(paths.database, { force: true });

    const url = databaseUrl && (await freshPostgres());
    const brought = await (url ? restoreToPostgres(url, paths, file, ACTOR) : restore(paths, file, ACTOR));
    expect(brought).toMatchObject({
      tokenNames: ["kept"],
      userNames: ["ann", "bob", "cy"],
      lockedOut: ["bob"],
    });
    await withStorage(url ? { url } : paths.database, async ({ db, users }) => {
      const standing = async (name) => {
        const { user, passwordHash } = await users.account(ids[name]);
        return [user.role, user.tags, await passwordMatches(passwordHash, OLD)];
      };
      expect(await Promise.all(["ann", "bob", "cy"].map(standing))).toEqual([
        ["read", ["news"], true],
        ["read", null, false],
        ["operate", null, true],
      ]);
      expect(await db.selectFrom("link_key").selectAll().execute()).toEqual([]);
    });
  },
);
