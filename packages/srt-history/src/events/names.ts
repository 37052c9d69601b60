import { isDeepStrictEqual } from "node:util";
import { SECOND } from "@patchbay/wording";
import { sql } from "kysely";
import pLimit from "p-limit";
import { type HistoryDb, inBatches } from "../storage/tables.ts";

/** Every node reads every name, so it does not follow each change that another makes. */
const FOLLOW_EVERY_MS = 10 * SECOND;

interface CatalogRoute {
  id: string;
  name: string;
  endpoints: { id: string; name: string }[];
}

/** Lists every stored route. */
export type Catalog = () => Promise<CatalogRoute[]>;

/** The name that an id had at a time, or else its last one. Null for an id that never had one. */
export type NameOf = (id: string | null | undefined, at?: number) => string | null;

/** The names of routes and endpoints, kept after a rename or a deletion so that a report can still use them. */
export class Names {
  readonly #db: HistoryDb;
  readonly #catalog: Catalog;
  /** Where other processes change the catalog too. */
  readonly #readVersion: (() => Promise<number>) | undefined;
  #version: number | undefined;
  #followedAt = 0;
  #lastSaved: Map<string, string> | undefined;
  #routes = new Map<string, CatalogRoute>();
  #current = new Map<string, string>();
  /** When the names were read, until they are saved. */
  #unsavedAt: number | undefined;
  #isStale = true;
  readonly #inTurn = pLimit(1);

  constructor(db: HistoryDb, catalog: Catalog, readVersion?: () => Promise<number>) {
    this.#readVersion = readVersion;
    this.#db = db;
    this.#catalog = catalog;
  }

  /** The routes that existed at the last refresh. */
  get routes(): ReadonlyMap<string, CatalogRoute> {
    return this.#routes;
  }

  /** Reads the catalog. It waits for no write, so that alerts have the names while the database is locked. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => {
      this.#isStale = true;
      this.#version = await this.#readVersion?.();
      const routes = await this.#catalog();
      this.#routes = new Map(routes.map((route) => [route.id, route]));
      this.#current = toMap(routes.flatMap((route) => [route, ...route.endpoints]));
      this.#unsavedAt = Date.now();
      this.#isStale = false;
    });
  }

  /** The present name of a route or an endpoint, from memory. */
  nameOf(id: string): string | undefined {
    if (!this.#current.has(id)) this.followSoon();
    return this.#current.get(id);
  }

  /** Has the next save look for what other nodes have changed. */
  followSoon(): void {
    this.#followedAt = 0;
  }

  async save(): Promise<void> {
    const isDue = Math.abs(Date.now() - this.#followedAt) >= FOLLOW_EVERY_MS;
    if (isDue) this.#followedAt = Date.now();
    if (this.#isStale || (isDue && (await this.#isOutdated()))) await this.refresh();
    const [current, at] = [this.#current, this.#unsavedAt];
    if (at === undefined) return;
    // Most changes, such as a start or a move, change no name.
    if (this.#readVersion && isDeepStrictEqual(current, this.#lastSaved)) {
      this.#unsavedAt = undefined;
      return;
    }
    const saved = toMap(await this.#select().where("removed_at", "is", null).execute());
    // Another node may have saved newer names, which these must not replace.
    if (await this.#isOutdated()) return this.followSoon();
    const changes = [
      ...[...current].flatMap(([id, name]) => (saved.get(id) === name ? [] : { id, name, removed_at: null })),
      ...[...saved].flatMap(([id, name]) => (current.has(id) ? [] : { id, name, removed_at: at })),
      // In one order on every node, so that none waits for another in a circle.
    ].sort((a, b) => (a.id < b.id ? -1 : 1));
    const former = [...saved].flatMap(([id, name]) =>
      (current.get(id) ?? name) === name ? [] : { id, at, name },
    );
    if (changes.length > 0) {
      await this.#db.transaction().execute(async (trx) => {
        for (const batch of inBatches(changes)) {
          const latest = { name: sql<string>`excluded.name`, removed_at: sql<number>`excluded.removed_at` };
          const insert = trx.insertInto("history_names").values(batch);
          await insert.onConflict((conflict) => conflict.column("id").doUpdateSet(latest)).execute();
        }
        for (const batch of inBatches(former)) {
          const insert = trx.insertInto("history_former_names").values(batch);
          await insert.onConflict((conflict) => conflict.doNothing()).execute();
        }
      });
    }
    this.#lastSaved = current;
    if (current === this.#current) this.#unsavedAt = undefined;
  }

  async lookUp(ids: (string | null | undefined)[]): Promise<NameOf> {
    const wanted = [...new Set(ids)].filter((id) => typeof id === "string");
    if (wanted.length === 0) return () => null;
    const last = toMap(await this.#select().where("id", "in", wanted).execute());
    const renames = this.#db.selectFrom("history_former_names").selectAll().where("id", "in", wanted);
    const former = await renames.orderBy("at").execute();
    return (id, at = Number.POSITIVE_INFINITY) =>
      former.find((row) => row.id === id && row.at >= at)?.name ??
      this.nameOf(id ?? "") ??
      last.get(id ?? "") ??
      null;
  }

  async #isOutdated(): Promise<boolean> {
    return this.#readVersion !== undefined && (await this.#readVersion()) !== this.#version;
  }

  #select() {
    return this.#db.selectFrom("history_names").select(["id", "name"]);
  }
}

const toMap = (rows: { id: string; name: string }[]) => new Map(rows.map(({ id, name }) => [id, name]));
