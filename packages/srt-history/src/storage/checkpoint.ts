import type { HistoryDb, OutageRow, Status } from "./tables.ts";

/** The state of all of a node's routes at one moment, which is written together with the rows that led to it. */
export interface Checkpoint {
  at: number;
  running: Record<string, Status>;
  /** What the next process needs to go on from here. Format 1 has none of it. */
  state: {
    /** The last of the engine's events that the rows include. */
    cursor?: string;
    /** The same at the last checkup, which is earlier while control is starting or has stopped. */
    checkedUpTo?: string;
    /** Differs for each process. */
    writer?: string;
    /** How the process ended, if it had the time to say. */
    ending?: "shut_down" | "handed_over";
    clock?: { skew: number; stepped: number };
    follower?: unknown;
    untold?: unknown;
    /** The routes that were stopped or started a moment ago. */
    restarts?: unknown;
    faults?: unknown;
  };
}

/** Each node's. It reads the tables of an older format too, which a full disk may keep from being migrated. */
export async function readCheckpoints(db: HistoryDb): Promise<Map<string, Checkpoint>> {
  const rows = await db.selectFrom("history_heartbeat").selectAll().execute();
  return new Map(
    rows.map(({ node = "", at, running_json, state_json }) => [
      node,
      { at, running: JSON.parse(running_json), state: JSON.parse(state_json ?? "{}") },
    ]),
  );
}

export async function writeCheckpoint(db: HistoryDb, node: string, { at, running, state }: Checkpoint) {
  const row = { at, running_json: JSON.stringify(running), state_json: JSON.stringify(state) };
  const insert = db.insertInto("history_heartbeat").values({ ...row, node });
  await insert.onConflict((conflict) => conflict.column("node").doUpdateSet(row)).execute();
}

/** One node's, or those of all. */
export async function readOngoingOutages(db: HistoryDb, node?: string): Promise<OutageRow[]> {
  const rows = await db.selectFrom("history_outages").selectAll().where("ended_at", "is", null).execute();
  return rows.filter((row) => node === undefined || (row.node ?? "") === node);
}
