import { migrate } from "@patchbay/database";
import { openSqlite, temporaryFolder } from "@patchbay/test-support";
import { expect, onTestFinished, test, vi } from "vitest";
import { startTestGateway } from "../../test/gateway.ts";
import { restClient } from "../../test/rest-client.ts";
import { createPeople } from "../people/people.ts";
import { userStore } from "../people/users.ts";
import { MIGRATIONS } from "../storage/migrations.ts";
import { createLogins } from "./logins.ts";

const ADMIN = { user: "admin", password: "first" };

const loginsOf = (db, first) => createLogins(db, createPeople(userStore(db), first));

async function database() {
  const db = openSqlite();
  await migrate(db, { table: "migrations", migrations: MIGRATIONS });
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
