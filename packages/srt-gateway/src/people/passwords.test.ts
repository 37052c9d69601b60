import { verify } from "@node-rs/argon2";
import { migrate } from "@patchbay/database";
import { openSqlite } from "@patchbay/test-support";
import { expect, test, vi } from "vitest";
import { MIGRATIONS } from "../storage/migrations.ts";
import { hashPassword } from "./passwords.ts";
import { createPeople } from "./people.ts";
import { userStore } from "./users.ts";

vi.mock("@node-rs/argon2", async (original) => {
  const real = await original();
  return { ...real, verify: vi.fn(real.verify) };
});

test("a wrong login costs one hash of the same kind, for a user, the first admin and nobody", async () => {
  const db = openSqlite();
  await migrate(db, { table: "migrations", migrations: MIGRATIONS });
  const users = userStore(db);
  await users.add({ name: "ann", password: "her own password", role: "read", tags: null });
  const people = createPeople(users, { user: "admin", password: "the first password" });

  for (const [user, password] of [
    ["ann", "the first password"],
    ["admin", "her own password"],
    ["nobody", "her own password"],
  ])
    expect(await people.authenticate({ user, password })).toBeUndefined();
  const kinds = verify.mock.calls.map(([hash]) => [hash.split("$", 4).join("$"), hash.length]);
  expect(kinds).toEqual(Array(3).fill(["$argon2id$v=19$m=19456,t=2,p=1", 97]));
});

test.each([undefined, 12345678, "        ", "seven 7", "x".repeat(257), "two\nlines of it"])(
  "the password %j is refused",
  (password) => expect(hashPassword(password)).rejects.toThrow(/^password /),
);
