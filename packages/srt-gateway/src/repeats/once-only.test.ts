import { migrate } from "@patchbay/database";
import { jsonBody } from "@patchbay/http-guard";
import { openDatabase } from "@patchbay/test-support/postgres";
import { Hono } from "hono";
import { expect, test } from "vitest";
import { MIGRATION_TABLE, MIGRATIONS } from "../storage/migrations.ts";
import { onceOnly } from "./once-only.ts";

/** One process's API. It makes a thing unless the body gives a status to fail with, after `work`. */
function serverOn(db, made, work = async () => {}) {
  const app = new Hono()
    .use((c, next) => {
      c.set("caller", { id: c.req.header("user") });
      return next();
    })
    .use(jsonBody(), onceOnly(db, { most: 8 }))
    .post("/things", async (c) => {
      await work();
      if (c.var.body.fails) return c.json({ error: "No" }, c.var.body.fails);
      return c.json({ secret: `top-secret-${made.push(c.var.body)}` }, 201);
    });
  return async (key, body = {}, more = {}) => {
    const headers = { user: "ann", authorization: "one", ...(key && { "idempotency-key": key }), ...more };
    const response = await app.request("/things", { method: "POST", headers, body: JSON.stringify(body) });
    const { secret, code, error } = await response.json();
    return `${response.status} ${secret ?? code ?? error}`;
  };
}

test.each(["SQLite", "PostgreSQL"])(
  "on %s, a key is carried out once, by whichever process",
  async (kind) => {
    const db = await openDatabase(kind);
    await migrate(db, { table: MIGRATION_TABLE, migrations: MIGRATIONS });
    const made = [];
    const [post, elsewhere] = [serverOn(db, made), serverOn(db, made)];

    expect(await Promise.all([post("a"), post("a"), post("a")])).toEqual(Array(3).fill("201 top-secret-1"));
    expect(await elsewhere("a")).toBe("201 top-secret-1");
    expect(await post("a", { name: "changed" })).toBe("409 already_saved");
    expect(await post("a", {}, { authorization: "a later login" })).toBe("409 already_saved");
    expect(made).toHaveLength(1);
    const [{ sealed }] = await db.selectFrom("replies").selectAll().execute();
    expect(Buffer.from(sealed, "base64").toString("latin1")).not.toContain("top-secret");

    expect(await post("a", {}, { user: "bob" })).toBe("201 top-secret-2");
    expect([await post(undefined), await post(undefined)]).toEqual(["201 top-secret-3", "201 top-secret-4"]);
    expect([await post("b", { fails: 422 }), await post("b")]).toEqual(["422 No", "201 top-secret-5"]);
    expect([await post("c", { fails: 503 }), await post("c")]).toEqual(["503 No", "409 maybe_saved"]);

    // A process that ends between the change and its reply.
    await new Promise((begun) => void serverOn(db, made, () => new Promise(() => begun(undefined)))("d"));
    expect(await elsewhere("d")).toBe("409 maybe_saved");

    for (let count = 0; count < 20; count++) await post(`many ${count}`);
    expect((await db.selectFrom("replies").select("id").execute()).length).toBeLessThanOrEqual(9);
  },
);
