import { isDeepStrictEqual } from "node:util";
import { type Context, type Env, Hono } from "hono";
import { type Token, TokenError } from "./token.ts";
import type { NewToken, TokenStore } from "./token-store.ts";

export interface TokenChange {
  action: "create" | "rename" | "revoke";
  token: Token;
}

export type ManagedTokens = Pick<TokenStore, "list" | "create" | "rename" | "revoke">;

export interface TokenRoutesOptions<E extends Env> {
  store: TokenStore;
  /** The part of the store that a request's caller may manage. All of it, when unset. */
  storeFor?: (c: Context<E>) => ManagedTokens;
  /** Whether a new token may have `tags`. Set it only if the server obeys them. */
  takesTags?: boolean;
  /** Runs after each change and before the reply, for an audit log. It never sees a secret. */
  onChange?: (change: TokenChange, c: Context<E>) => unknown;
}

const NOT_FOUND = { errors: { detail: "Not Found" } };

/** List, create, rename and revoke over REST. They check no credentials: mount them behind a guard. */
export function tokenRoutes<E extends Env>(options: TokenRoutesOptions<E>): Hono<E> {
  const { storeFor = () => options.store, takesTags, onChange } = options;
  const app = new Hono<E>();

  app.get("/", async (c) => c.json({ data: await storeFor(c).list() }));

  app.post("/", (c) =>
    refusingBadInput(c, async () => {
      const fields = await readFields(c, ["name", "scope", "expires", ...(takesTags ? ["tags"] : [])]);
      const { token: secret, ...token } = await storeFor(c).create(fields);
      await onChange?.({ action: "create", token }, c);
      return c.json({ data: { ...token, token: secret } }, 201, { "Cache-Control": "no-store" });
    }),
  );

  app.put("/:id", (c) =>
    refusingBadInput(c, async () => {
      const store = storeFor(c);
      const stored = (await store.list()).find(({ id }) => id === c.req.param("id"));
      if (!stored) return c.json(NOT_FOUND, 404);
      // A listed token may be sent back whole, but a change that would not be applied is refused.
      const fields = { ...stored, ...(await readFields(c, Object.keys(stored))) };
      for (const key of ["scope", "expires_at", "tags", "owner", "client"] as const) {
        if (!isDeepStrictEqual(fields[key], stored[key]))
          throw new TokenError(key, "cannot be changed: create a new token");
      }
      const token = await store.rename(stored.id, fields.name);
      if (!token) return c.json(NOT_FOUND, 404);
      await onChange?.({ action: "rename", token }, c);
      return c.json({ data: token });
    }),
  );

  app.delete("/:id", async (c) => {
    const token = await storeFor(c).revoke(c.req.param("id"));
    if (!token) return c.json(NOT_FOUND, 404);
    await onChange?.({ action: "revoke", token }, c);
    return c.body(null, 204);
  });

  return app;
}

async function refusingBadInput(c: Context, respond: () => Promise<Response>): Promise<Response> {
  try {
    return await respond();
  } catch (error) {
    if (error instanceof TokenError) return c.json({ errors: error.errors }, 422);
    throw error;
  }
}

/** Checks the keys, since a misspelt `scope` would give the default. The store checks the values. */
async function readFields(c: Context, known: readonly string[]): Promise<NewToken> {
  const body = await c.req.json().catch(() => undefined);
  const fields = body?.token;
  if (typeof fields !== "object" || fields === null || Array.isArray(fields)) {
    throw new TokenError("token", 'must be an object, as in {"token": {"name": "laptop"}}');
  }
  const misplaced = Object.keys(body).find((key) => key !== "token");
  if (misplaced !== undefined) throw new TokenError(misplaced, 'is not known here: fields go inside "token"');
  const unknown = Object.keys(fields).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new TokenError(unknown, `is not one of: ${known.join(", ")}`);
  return fields;
}
