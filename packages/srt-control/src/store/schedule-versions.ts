import { DAY, isoTime } from "@patchbay/wording";
import type { Config } from "../model/config.ts";
import type { Schedule } from "../model/schedule.ts";
import type { Database } from "./tables.ts";

/** Longer than the history that it explains. */
const KEPT_MS = 40 * DAY;

export interface ScheduleVersion {
  routeId: string;
  since: number;
  /** Undefined once the schedule, or its route, has been removed. */
  schedule: Schedule | undefined;
}

/** Keeps each schedule that a route has had, so that no edit changes what its past windows were. */
export async function saveScheduleVersions(trx: Database, before: Config, after: Config): Promise<void> {
  let isChanged = false;
  for (const route_id of new Set([...before.routes.keys(), ...after.routes.keys()])) {
    const [old, route] = [before.routes.get(route_id), after.routes.get(route_id)];
    if (old === route) continue;
    const schedule = JSON.stringify(route?.schedule);
    if (schedule === JSON.stringify(old?.schedule)) continue;
    const row = { route_id, revision: after.revision, since: isoTime(route?.scheduleMark?.at) };
    await trx
      .insertInto("schedule_versions")
      .values({ ...row, schedule: schedule ?? null })
      .execute();
    isChanged = true;
  }
  if (isChanged) await deleteOld(trx);
}

async function deleteOld(trx: Database): Promise<void> {
  const cutoff = isoTime(Date.now() - KEPT_MS);
  await trx
    .deleteFrom("schedule_versions")
    .where("since", "<", cutoff)
    .where((is) =>
      is.or([
        is("schedule", "is", null),
        is.exists(
          is
            .selectFrom("schedule_versions as later")
            .select("later.revision")
            .whereRef("later.route_id", "=", "schedule_versions.route_id")
            .whereRef("later.revision", ">", "schedule_versions.revision")
            .where("later.since", "<", cutoff),
        ),
      ]),
    )
    .execute();
}

/** By route, and oldest first. */
export async function loadScheduleVersions(db: Database, routeId: string | null): Promise<ScheduleVersion[]> {
  const rows = await db
    .selectFrom("schedule_versions")
    .selectAll()
    .$if(routeId !== null, (query) => query.where("route_id", "=", routeId))
    .orderBy("route_id")
    .orderBy("revision")
    .execute();
  return rows.map(({ route_id, since, schedule }) => ({
    routeId: route_id,
    since: Date.parse(since),
    schedule: schedule ? JSON.parse(schedule) : undefined,
  }));
}
