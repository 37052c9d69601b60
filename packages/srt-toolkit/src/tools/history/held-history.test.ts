import { existsSync } from "node:fs";
import { join } from "node:path";
import { sqliteDialect } from "@patchbay/database/sqlite";
import { freeUdpPort, openSqlite, temporaryFolder } from "@patchbay/test-support";
import { DatabaseSync } from "@photostructure/sqlite";
import { Kysely, sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { listener, startTestToolkit } from "../../../test/toolkit.ts";

test("a switch that waits for a locked database does not keep a stop from saving the history", async () => {
  const path = join(temporaryFolder(), "patchbay.db");
  const heldHistoryPath = `${path}.held-history`;
  // The gateway would kill a control plane whose stop waited this long.
  const db = new Kysely({ dialect: sqliteDialect(new DatabaseSync(path), { lockWaitMs: 60_000 }) });
  onTestFinished(() => db.destroy());
  const toolkit = await startTestToolkit({ db, heldHistoryPath });
  const route = await toolkit.createRoute({
    sources: [listener(await freeUdpPort()), listener(await freeUdpPort())],
  });
  await toolkit.data("start_route", { route_id: route.id });
  await toolkit.history.save();
  const other = openSqlite(path);
  await sql`begin immediate`.execute(other);
  await toolkit.engine.switchSource(route.id, route.sources[1].id);

  const stopped = toolkit.stop();
  onTestFinished(async () => {
    await sql`rollback`.execute(other);
    await stopped;
  });
  await expect.poll(() => existsSync(heldHistoryPath)).toBe(true);
});
