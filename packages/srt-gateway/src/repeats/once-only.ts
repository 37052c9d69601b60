import type { BearerEnv, JsonBodyEnv } from "@patchbay/http-guard";
import { HOUR } from "@patchbay/wording";
import type { Context, MiddlewareHandler, Next } from "hono";
import type { Kysely } from "kysely";
import type { GatewayTables } from "../storage/migrations.ts";
import { digestOf, seal, unseal } from "./sealed.ts";

type Env = BearerEnv & JsonBodyEnv;

const KEPT_MS = 24 * HOUR;
/** Any login may send keys, so what they can make the database hold is bounded. */
const MOST_KEPT = 1000;
const LONGEST_KEPT = 100_000;

const ALREADY_SAVED = {
  code: "already_saved",
  error: "Your earlier try did arrive, and was saved as it was then. Nothing more was saved now.",
};
const MAYBE_SAVED = {
  code: "maybe_saved",
  error:
    "The gateway cannot tell whether your earlier try was saved. Look for it in another tab before you try again.",
};

/**
 * Carries out a POST or a PUT only once for each `Idempotency-Key`, and gives a repeat the first one's reply. The key is
 * stored before the work begins, so that neither a crash nor another node can do it twice.
 */
export function onceOnly(db: Kysely<GatewayTables>, { most = MOST_KEPT } = {}): MiddlewareHandler<Env> {
  const underWay = new Map<string, Promise<unknown>>();

  function prune() {
    const newest = db.selectFrom("replies").select("id").orderBy("expires_at", "desc").limit(most);
    return db
      .deleteFrom("replies")
      .where((row) => row("expires_at", "<", new Date().toISOString()).or("id", "not in", newest))
      .execute();
  }

  async function answer(c: Context<Env>, next: Next, id: string, key: string) {
    // A reply may hold a new token's secret. Only the same request, under the same login, can open it.
    const secret = digestOf(c.req.header("authorization"), key, c.var.body);
    await prune();
    const isFirst = await db
      .insertInto("replies")
      .values({ id, sealed: null, expires_at: new Date(Date.now() + KEPT_MS).toISOString() })
      .onConflict((conflict) => conflict.column("id").doNothing())
      .returning("id")
      .executeTakeFirst();
    if (!isFirst) return repeat(c, id, secret);

    await next();
    const { ok, status, headers } = c.res;
    // A call that failed in the gateway, or whose caller left, may have stored its change all the same.
    if (!ok && (status >= 500 || c.req.raw.signal.aborted)) return undefined;
    const reply = { status, type: headers.get("content-type"), body: await c.res.clone().text() };
    const sealed = seal(reply.body.length > LONGEST_KEPT ? "" : JSON.stringify(reply), secret);
    const noting = ok
      ? db.updateTable("replies").set({ sealed }).where("id", "=", id).execute()
      : db.deleteFrom("replies").where("id", "=", id).execute();
    // The reply is true whether or not it could be kept.
    return noting.then(ignore, ignore);
  }

  async function repeat(c: Context<Env>, id: string, secret: Buffer): Promise<Response> {
    const row = await db.selectFrom("replies").select("sealed").where("id", "=", id).executeTakeFirst();
    if (!row?.sealed) return c.json(MAYBE_SAVED, 409);
    const reply = unseal(row.sealed, secret);
    if (!reply) return c.json(ALREADY_SAVED, 409);
    const { status, type, body } = JSON.parse(reply);
    return c.newResponse(body || null, status, type ? { "content-type": type } : {});
  }

  return async (c, next) => {
    const key = c.req.header("idempotency-key");
    if (!key || !["POST", "PUT"].includes(c.req.method)) return next();
    const id = digestOf(c.var.caller.id, c.req.path, key).toString("hex");
    const mine = Promise.allSettled([underWay.get(id)]).then(() => answer(c, next, id, key));
    underWay.set(id, mine);
    return mine.finally(() => underWay.get(id) === mine && underWay.delete(id));
  };
}

const ignore = () => undefined;
