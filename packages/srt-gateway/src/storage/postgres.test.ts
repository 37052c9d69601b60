import { inspect } from "node:util";
import { describePostgres } from "@patchbay/database/postgres";
import {
  DATABASES,
  freshPostgres,
  openDatabase,
  openPostgres,
  proxyTo,
} from "@patchbay/test-support/postgres";
import fc from "fast-check";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { schemaAge } from "./schema.ts";
import { withStorage } from "./storage.ts";

const createNotes = (db) =>
  db.schema
    .createTable("notes")
    .addColumn("text", "text", (column) => column.unique())
    .addColumn("number", "integer")
    .execute();
const numbers = async (db) =>
  (await db.selectFrom("notes").select("number").execute()).map(({ number }) => number);

test.each(DATABASES)(
  "%s gives back any text, in the order of its bytes, and numbers as numbers",
  async (kind) => {
    const db = await openDatabase(kind);
    await createNotes(db);
    const unit = fc.constantFrom("\0", "\uffff", "0", "1", "'", "\\", "é", "😀");
    const texts = [...new Set(fc.sample(fc.string({ unit }), { seed: 1, numRuns: 200 }))];
    await db
      .insertInto("notes")
      .values(texts.map((text, number) => ({ text, number })))
      .execute();
    const stored = await db
      .selectFrom("notes")
      .select("text")
      .where("text", "in", texts)
      .orderBy("number")
      .execute();
    expect(stored.map(({ text }) => text)).toEqual(texts);

    await db.deleteFrom("notes").execute();
    const sorted = ["B", "Z", "_", "a", "b", "é"];
    await db
      .insertInto("notes")
      .values(sorted.toReversed().map((text) => ({ text, number: 2 ** 40 })))
      .execute();
    expect(
      (await db.selectFrom("notes").select("text").orderBy("text").execute()).map(({ text }) => text),
    ).toEqual(sorted);
    const totals = db
      .selectFrom("notes")
      .select(({ fn }) => [fn.countAll().as("rows"), fn.sum("number").as("sum")]);
    expect(await totals.where("number", ">", 0.5).where("number", "<", 1e21).execute()).toEqual([
      { rows: 6, sum: 6 * 2 ** 40 },
    ]);
  },
);

test.each(["cut", "hang"])(
  "after a %s, calls fail clearly, and work again once it is mended",
  async (fault) => {
    const proxy = await proxyTo(await freshPostgres());
    const db = openPostgres(proxy.url, { timeoutMs: 1000 });
    await createNotes(db);
    const breakAfter = (number, more = async (_trx) => {}) =>
      db.transaction().execute(async (trx) => {
        await trx.insertInto("notes").values({ number }).execute();
        proxy[fault]();
        await more(trx);
      });

    await expect(breakAfter(1, numbers)).rejects.toMatchObject({ code: "database_unreachable" });
    proxy.mend();
    await expect.poll(() => numbers(db)).toEqual([]);
    await expect(breakAfter(2)).rejects.toMatchObject({ code: "commit_unknown" });
    const calls = await Promise.allSettled(Array.from({ length: 30 }, () => numbers(db)));
    expect(new Set(calls.map(({ reason }) => reason?.code))).toEqual(new Set(["database_unreachable"]));
    proxy.mend();
    await expect.poll(() => numbers(db)).toEqual([]);
  },
);

test("a node that is cut off in a transaction keeps no lock from the others", async () => {
  const url = await freshPostgres();
  const proxy = await proxyTo(url);
  const [cutOff, other] = [openPostgres(proxy.url, { timeoutMs: 1000 }), openPostgres(url)];
  await createNotes(other);
  const held = await cutOff.startTransaction().execute();
  await held.insertInto("notes").values({ text: "one", number: 1 }).execute();
  proxy.hang();
  await other.insertInto("notes").values({ text: "one", number: 2 }).execute();
  proxy.mend();
  await held.rollback().execute();
  expect(await numbers(other)).toEqual([2]);
});

test("no error repeats a password or a row", async () => {
  const url = await freshPostgres();
  const db = openPostgres(url);
  await createNotes(db);
  const twice = db.insertInto("notes").values([{ text: "s3cret" }, { text: "s3cret" }]);
  const wrong = Object.assign(new URL(url), { password: "s3cret" }).href;
  const failures = [
    [() => twice.execute(), /duplicate key/],
    [
      () => withStorage({ url: wrong }, schemaAge),
      /^Cannot open PostgreSQL at 127.*: password authentication failed/,
    ],
    [() => withStorage({ url: wrong.replace(":s3cret", "") }, schemaAge), /asks for a password/],
    [() => withStorage({ url }, schemaAge), /another program's tables/],
    ...["a/s3cret", "12/s3cret", "12?s3cret", "1#s3cret"].map((password) => [
      async () => describePostgres(`postgres://me:${password}@localhost/db`),
      /write \/ as %2F/,
    ]),
    [async () => describePostgres("mysql://me:s3cret@localhost/db"), /must have the form postgres:/],
  ];
  for (const [attempt, message] of failures) {
    const error = await attempt().catch((error) => error);
    expect(error.message).toMatch(message);
    expect(inspect(error, { depth: 9 })).not.toContain("s3cret");
  }
  expect(describePostgres("postgresql://me:p@s3cret@[::1]/db?password=s3cret")).toBe("[::1]:5432/db");
});

test("nodes that start together migrate once and agree on a secret, and one that is too old is refused", async () => {
  const url = await freshPostgres();
  const db = openPostgres(url);
  // A second installation, in a schema of its own, whose tables have the same names.
  await sql`create schema other`.execute(db);
  await withStorage({ url: `${url}?options=-c%20search_path%3Dother` }, async () => {});
  expect(await schemaAge(db)).toBe("empty");

  const start = (own) => withStorage({ url }, ({ secret }) => secret("key", () => own));
  expect(new Set(await Promise.all(["a", "b", "c", "d"].map(start))).size).toBe(1);
  expect(await schemaAge(db)).toBe("current");

  await sql`insert into tokens_migration values ('9999_later', '2999-01-01T00:00:00.000Z')`.execute(db);
  expect(await schemaAge(db)).toBe("newer");
  await expect(start("e")).rejects.toThrow(/newer version .* 9999_later/);
});
