import { randomUUID } from "node:crypto";
import { migrate } from "@patchbay/database";
import type { Kysely } from "kysely";
import { parseExpiry, parseName, parseScope, parseTags, type ScopeRules } from "./fields.ts";
import { MIGRATIONS } from "./migrations.ts";
import { Revocations } from "./revocations.ts";
import { createSecret, hashSecret } from "./secrets.ts";
import {
  isoTime,
  TOKEN_COLUMNS,
  type Token,
  TokenError,
  type TokenRow,
  type TokenTables,
  tokenOf,
} from "./token.ts";

const LAST_USED_PRECISION_MS = 60_000;
const UNIQUE_VIOLATION = "23505";
/** Before the hash of a token with limits, so that an older release on the same database, blind to them, refuses it. */
const LIMITED = "limited:";

export interface TokenStoreOptions<Tables> extends ScopeRules {
  db: Kysely<Tables>;
  logger?: { warn(fields: object, message: string): void };
  /** Gives stored tokens as they stand now, such as cut down to their owners' rights. One left out does not work. */
  standing?: (tokens: Token[]) => Promise<Token[]>;
}

export interface NewToken {
  name: string;
  scope?: string;
  /** A lifetime such as `30d`, or an ISO 8601 date or time. Never, when unset. */
  expires?: string;
  tags?: readonly string[] | null;
  owner?: string;
  client?: string;
}

export interface VerifiedToken {
  caller: { id: string; name: string; scopes: readonly string[]; tags?: readonly string[] };
  /** Aborts when the token is revoked, by any process, expires, or comes to stand for other rights. */
  signal: AbortSignal;
}

export interface TokenStore {
  /** The only time that the secret, `token`, can be seen. Throws a `TokenError` for bad input. */
  create(input: NewToken): Promise<Token & { token: string }>;
  /** Every token, expired ones too, by name. */
  list(): Promise<Token[]>;
  /** Undefined for an unknown id. Throws a `TokenError` for a bad name. */
  rename(id: string, name: string): Promise<Token | undefined>;
  /** Returns what it deleted; undefined for an unknown id. */
  revoke(id: string): Promise<Token | undefined>;
  /** Fits `bearerGuard` as it is. Nothing is cached, so a revocation holds from the next request. */
  verify(secret: string): Promise<VerifiedToken | undefined>;
  /** The same, for a token whose holder has been recognised in another way, such as by OAuth. */
  verifyById(id: string): Promise<VerifiedToken | undefined>;
  /** Gives a token that has not expired a new expiry. */
  extend(id: string, expires: string): Promise<void>;
  /** Stops watching for revocations. The database stays open. */
  close(): void;
}

/** Creates or upgrades the `tokens` table, and returns the store. */
export async function openTokenStore<Tables>(options: TokenStoreOptions<Tables>): Promise<TokenStore> {
  const db = options.db as unknown as Kysely<TokenTables>;
  await migrate(db, { table: "tokens_migration", migrations: MIGRATIONS });

  const warn = (message: string) => (err: unknown) => options.logger?.warn({ err }, message);
  const unexpired = () =>
    db
      .selectFrom("tokens")
      .where((eb) => eb("expires_at", "is", null).or("expires_at", ">", isoTime(Date.now())));
  const { standing = async (tokens) => tokens } = options;
  const current = (rows: TokenRow[]) => standing(rows.map(tokenOf));
  const shown = async (row: TokenRow) => (await current([row]))[0] ?? tokenOf(row);
  const revocations = new Revocations(
    async () => current(await unexpired().select(TOKEN_COLUMNS).execute()),
    warn("Could not check for revoked tokens"),
  );

  const recording = new Set<string>();

  /** Nobody waits for this, since a full disk or another program's lock must not hold callers up. */
  function recordUse({ id, last_used_at }: Token): void {
    const now = Date.now();
    const isRecent = last_used_at !== null && now - Date.parse(last_used_at) < LAST_USED_PRECISION_MS;
    if (isRecent || recording.has(id)) return;
    recording.add(id);
    void db
      .updateTable("tokens")
      .set("last_used_at", isoTime(now))
      .where("id", "=", id)
      .execute()
      .catch(warn("Could not record a token's use"))
      .finally(() => recording.delete(id));
  }

  async function verified(column: "id" | "hash", values: string[]): Promise<VerifiedToken | undefined> {
    const [token] = await current(
      await unexpired().select(TOKEN_COLUMNS).where(column, "in", values).execute(),
    );
    if (!token) return undefined;
    recordUse(token);
    const { id, name, scope, tags } = token;
    const caller = { id, name, scopes: scope === "" ? [] : scope.split(" "), ...(tags && { tags }) };
    return { caller, signal: revocations.signalFor(token) };
  }

  return {
    async create(input) {
      const now = Date.now();
      const secret = createSecret();
      const tags = parseTags(input.tags);
      const token = await db
        .insertInto("tokens")
        .values({
          id: randomUUID(),
          name: parseName(input.name),
          hash: (tags || input.owner ? LIMITED : "") + hashSecret(secret),
          scope: parseScope(input.scope, options),
          tags: tags && JSON.stringify(tags),
          owner: input.owner ?? "",
          client: input.client ?? null,
          expires_at: parseExpiry(input.expires, now),
          inserted_at: isoTime(now),
          updated_at: isoTime(now),
        })
        .onConflict((conflict) => conflict.columns(["owner", "name"]).doNothing())
        .returning(TOKEN_COLUMNS)
        .executeTakeFirstOrThrow(nameTaken);
      return { ...(await shown(token)), token: secret };
    },

    list: async () =>
      current(await db.selectFrom("tokens").select(TOKEN_COLUMNS).orderBy("name").orderBy("id").execute()),

    async rename(id, newName) {
      const name = parseName(newName);
      const owners = db.selectFrom("tokens").select("owner");
      const stored = await owners.where("id", "=", id).executeTakeFirst();
      if (!stored) return undefined;
      const namesakes = owners.where("owner", "=", stored.owner).where("name", "=", name);
      const token = await db
        .updateTable("tokens")
        .set({ name, updated_at: isoTime(Date.now()) })
        .where("id", "=", id)
        .where((eb) => eb.not(eb.exists(namesakes.where("id", "!=", id))))
        .returning(TOKEN_COLUMNS)
        .executeTakeFirstOrThrow(nameTaken)
        .catch((error) => {
          // On PostgreSQL, another process may take the name between the check and the write.
          throw error.code === UNIQUE_VIOLATION ? nameTaken() : error;
        });
      return shown(token);
    },

    async revoke(id) {
      const token = await db
        .deleteFrom("tokens")
        .where("id", "=", id)
        .returning(TOKEN_COLUMNS)
        .executeTakeFirst();
      revocations.revoke(id);
      return token && shown(token);
    },

    verify(secret) {
      const hash = hashSecret(secret);
      return verified("hash", [hash, LIMITED + hash]);
    },

    verifyById: (id) => verified("id", [id]),

    async extend(id, expires) {
      await db
        .updateTable("tokens")
        .set("expires_at", parseExpiry(expires, Date.now()))
        .where("id", "in", unexpired().select("id").where("id", "=", id))
        .execute();
    },

    close: () => revocations.close(),
  };
}

function nameTaken(): TokenError {
  return new TokenError("name", "has already been taken");
}
