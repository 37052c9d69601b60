import type { Kysely } from "kysely";
import type { Direction } from "../model/route.ts";

type Stamped = { id: string; created_at: string; updated_at: string };

/** Written only by commands. Times are ISO 8601 text, and `settings` is JSON. */
interface WantedTables {
  config_revision: { revision: number };
  routes: Stamped & { settings: string };
  endpoints: Stamped & {
    route_id: string;
    direction: Direction;
    position: number;
    settings: string;
    version: number;
  };
  tags: Stamped & { name: string };
  route_tags: { route_id: string; tag_id: string };
  interfaces: Stamped & { name: string | null; sys_name: string; ip: string; enabled: 0 | 1 };
  /** It outlives its route, as the history does. `schedule` is JSON, or null for none. */
  schedule_versions: { route_id: string; revision: number; since: string; schedule: string | null };
  wanted_states: { route_id: string; running: 0 | 1; started_at: string | null; stopped_at: string | null };
}

/** What was seen to happen. It changes without a command, and so without a new revision. */
interface ObservedTables {
  /** `format` is the JSON of what takers last got. `image`, in base64, is written by its command alone. */
  slates: { route_id: string; image: string | null; format: string | null };
  source_choices: { route_id: string; source_id: string | null; reason: string | null; at: string | null };
  source_states: { source_id: string; last_probe_at: string | null; last_failure_at: string | null };
}

/** One row, which is made when the first link is signed. */
type LinkKeyTable = { link_key: { id: number; secret: string } };

export type Tables = WantedTables & ObservedTables & LinkKeyTable;

/** The database, or a transaction on it. */
export type Database = Kysely<Tables>;

/** The caller's database has tables of its own too, which control does not know. */
export const controlTables = <Schema>(db: Kysely<Schema>) => db as unknown as Database;
