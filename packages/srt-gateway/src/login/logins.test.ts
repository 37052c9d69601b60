import { createHmac, scryptSync } from "node:crypto";
import { migrate } from "@patchbay/database";
import { openSqlite, temporaryFolder } from "@patchbay/test-support";
import { hashSecret } from "@patchbay/tokens";
import { DAY } from "@patchbay/wording";
import { expect, onTestFinished, test, vi } from "vitest";
import { startTestGateway } from "../../test/gateway.ts";
import { restClient } from "../../test/rest-client.ts";
import { createPeople } from "../people/people.ts";
import { userStore } from "../people/users.ts";
import { MIGRATION_TABLE, MIGRATIONS } from "../storage/migrations.ts";
import { migrateTables } from "../storage/schema.ts";
import { createLogins } from "./logins.ts";

const ADMIN = { user: "admin", password: "first" };

const loginsOf = (db, first) => createLogins(db, createPeople(userStore(db), first));

async function database() {
  const db = openSqlite();
  await migrateTables(db);
  return db;
}

test("a login is a person for 14 days, and is then cleared away", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2030-01-01T00:00:00Z") });
  onTestFinished(() => void vi.useRealTimers());
  const db = await database();
  const logins = loginsOf(db, ADMIN);
  const { secret } = await logins.logIn(ADMIN);

  vi.setSystemTime(new Date("2030-01-14T23:59:59Z"));
  expect((await logins.verify(secret)).caller).toMatchObject({
    name: "admin",
    scopes: expect.arrayContaining(["person"]),
  });
  vi.setSystemTime(new Date("2030-01-15T00:00:00Z"));
  expect(await logins.verify(secret)).toBeUndefined();
  await logins.logIn(ADMIN);
  expect(await db.selectFrom("logins").selectAll().execute()).toHaveLength(1);
});

test("a login outlasts a restart, but not a change of password or user", async () => {
  const db = await database();
  const { secret } = await loginsOf(db, ADMIN).logIn(ADMIN);

  expect(await loginsOf(db, ADMIN).verify(secret)).toBeDefined();
  expect(await loginsOf(db, { ...ADMIN, password: "second" }).verify(secret)).toBeUndefined();
  expect(await loginsOf(db, { ...ADMIN, user: "other" }).verify(secret)).toBeUndefined();
});

test("putting an old password back does not revive its logins", async () => {
  const dataDir = temporaryFolder();
  const first = await startTestGateway({ dataDir });
  const { token } = await first.logIn();
  await first.stop();
  await (await startTestGateway({ dataDir, password: "another" })).stop();

  const again = await startTestGateway({ dataDir });
  expect((await restClient(again.url, token)("GET", "/api/tokens")).status).toBe(403);
  expect((await (await again.logIn())("GET", "/api/tokens")).status).toBe(200);
});

test("a viewer or a wall stays signed in for as long as it is in use", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2030-01-01T00:00:00Z") });
  onTestFinished(() => void vi.useRealTimers());
  const db = await database();
  const logins = loginsOf(db, ADMIN);
  const viewer = { user: "viewer", password: "only watching" };
  await userStore(db).add({ name: viewer.user, password: viewer.password, role: "read", tags: null });
  const secrets = [];
  for (const given of [viewer, { ...ADMIN, wall: true }, ADMIN])
    secrets.push((await logins.logIn(given)).secret);
  async function rolesAfter(days) {
    vi.setSystemTime(Date.now() + days * DAY);
    return Promise.all(secrets.map(async (secret) => (await logins.verify(secret))?.user.role));
  }

  expect(await rolesAfter(13)).toEqual(["read", "read", "admin"]);
  for (let week = 0; week < 8; week++) expect(await rolesAfter(7)).toEqual(["read", "read", undefined]);
  expect(await rolesAfter(15)).toEqual([undefined, undefined, undefined]);
});

test("a login from before there were users is the first admin's, whose new password ends no other", async () => {
  const db = openSqlite();
  const before = Object.fromEntries(Object.entries(MIGRATIONS).slice(0, 3));
  await migrate(db, { table: MIGRATION_TABLE, migrations: before });
  const pair = JSON.stringify([ADMIN.user, ADMIN.password]);
  const seal = createHmac("sha256", "old secret").update(pair).digest("hex");
  await db
    .insertInto("logins")
    .values({ hash: hashSecret("old secret"), seal, expires_at: "2999" })
    .execute();
  await db
    .insertInto("login_credentials")
    .values({ salt: "s", hash: scryptSync(pair, "s", 32).toString("hex") })
    .execute();
  await migrateTables(db);

  const logins = loginsOf(db, ADMIN);
  expect((await logins.verify("old secret")).user).toMatchObject({ role: "admin", first_admin: true });
  await userStore(db).add({ name: "ann", password: "her own password", role: "operate", tags: null });
  const { secret } = await logins.logIn({ user: "ann", password: "her own password" });
  const changed = loginsOf(db, { ...ADMIN, password: "second" });
  expect([await changed.verify("old secret"), (await changed.verify(secret)).user.name]).toEqual([
    undefined,
    "ann",
  ]);
});
