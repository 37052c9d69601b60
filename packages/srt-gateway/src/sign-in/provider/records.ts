import { hashSecret } from "@patchbay/tokens";
import type { Kysely } from "kysely";
import type { SignInTables } from "../../storage/sign-in-table.ts";

const TABLE = "sign_in_records";
const LIMITS = { ofStrangers: 1000, ofOneGrant: 100 };

export interface NewRecord {
  payload: object;
  seconds: number;
  tokenId?: string | undefined;
  /** The address that made it. Without one, it is never evicted. */
  stranger?: string | undefined;
}

export type Records = ReturnType<typeof createRecords>;

const timeIn = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();
const hashOf = (kind: string, id: string) => hashSecret(`${kind} ${id}`);

/** The OAuth server's rows. Each kind is bounded: for all strangers together, and for each grant. */
export function createRecords(db: Kysely<SignInTables>, limits = LIMITS) {
  const ofKind = (kind: string) => db.selectFrom(TABLE).where("kind", "=", kind);

  /** The address with the most rows loses its oldest, so a flood displaces only itself. */
  async function evictStrangers(kind: string): Promise<void> {
    const counts = await ofKind(kind)
      .where("stranger", "is not", null)
      .select(({ fn }) => ["stranger", fn.countAll().as("rows"), fn.min("expires_at").as("oldest")])
      .groupBy("stranger")
      .orderBy("rows", "desc")
      .orderBy("oldest")
      .execute();
    const excess = counts.reduce((sum, { rows }) => sum + Number(rows), 0) - limits.ofStrangers;
    const [busiest] = counts;
    if (!busiest || excess <= 0) return;
    const oldest = ofKind(kind).select("hash").where("stranger", "=", busiest.stranger).orderBy("expires_at");
    await db.deleteFrom(TABLE).where("hash", "in", oldest.limit(1)).execute();
    // Saves that run at once may all have chosen the same row.
    await evictStrangers(kind);
  }

  async function trimGrant(kind: string, tokenId: string): Promise<void> {
    const newest = ofKind(kind).select("hash").where("token_id", "=", tokenId).orderBy("expires_at", "desc");
    await db
      .deleteFrom(TABLE)
      .where("kind", "=", kind)
      .where("token_id", "=", tokenId)
      .where("hash", "not in", newest.limit(limits.ofOneGrant))
      .execute();
  }

  return {
    async save(kind: string, id: string, { payload, seconds, tokenId, stranger }: NewRecord): Promise<void> {
      const row = {
        payload: JSON.stringify(payload),
        stranger: stranger ?? null,
        expires_at: timeIn(seconds),
      };
      await db
        .insertInto(TABLE)
        .values({ ...row, hash: hashOf(kind, id), kind, token_id: tokenId })
        .onConflict((conflict) => conflict.column("hash").doUpdateSet(row))
        .execute();
      if (stranger !== undefined) await evictStrangers(kind);
      if (tokenId !== undefined) await trimGrant(kind, tokenId);
    },

    async find(kind: string, id: string) {
      const row = await db
        .selectFrom(TABLE)
        .selectAll()
        .where("hash", "=", hashOf(kind, id))
        .where("expires_at", ">", timeIn(0))
        .executeTakeFirst();
      return row && { ...row, payload: JSON.parse(row.payload) as Record<string, unknown> };
    },

    /** Uses a record up, and with it the grant's others of its kind. Only one caller ever gets true. */
    async consume(kind: string, id: string): Promise<boolean> {
      const unused = ofKind(kind).where("hash", "=", hashOf(kind, id)).where("consumed_at", "is", null);
      const { numUpdatedRows } = await db
        .updateTable(TABLE)
        .set("consumed_at", timeIn(0))
        .where("kind", "=", kind)
        .where("token_id", "in", unused.select("token_id"))
        .where("consumed_at", "is", null)
        .executeTakeFirst();
      return numUpdatedRows > 0;
    },

    async remove(kind: string, id: string): Promise<void> {
      await db.deleteFrom(TABLE).where("hash", "=", hashOf(kind, id)).execute();
    },

    async sweep(): Promise<void> {
      await db.deleteFrom(TABLE).where("expires_at", "<=", timeIn(0)).execute();
    },
  };
}
