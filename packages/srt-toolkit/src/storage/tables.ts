import type { Kysely } from "kysely";

/** Configuration, which several nodes could share. Times are ISO 8601 text. */
interface ConfigurationTables {
  routes: { id: string; settings: string; created_at: string; updated_at: string };
  endpoints: {
    id: string;
    route_id: string;
    kind: "source" | "destination";
    position: number;
    settings: string;
    lock_version: number;
    created_at: string;
    updated_at: string;
  };
  tags: { id: string; name: string; inserted_at: string; updated_at: string };
  route_tags: { route_id: string; tag_id: string };
}

/** What holds for this node only. */
interface NodeTables {
  route_states: {
    route_id: string;
    running: 0 | 1;
    active_source_id: string | null;
    last_switch_reason: string | null;
    last_switch_at: string | null;
    started_at: string | null;
    stopped_at: string | null;
  };
  source_states: { source_id: string; last_probe_at: string | null; last_failure_at: string | null };
  interfaces: {
    id: string;
    name: string | null;
    sys_name: string;
    ip: string;
    enabled: 0 | 1;
    created_at: string;
    updated_at: string;
  };
}

export type Tables = ConfigurationTables & NodeTables;

/** The database, or a transaction on it. */
export type Database = Kysely<Tables>;
