import { Paper, Stack } from "@mantine/core";
import type { RouteHealth } from "@patchbay/srt-toolkit";
import { bitrate } from "@patchbay/wording";
import type { Route } from "../api/types.ts";
import { endpointNames } from "../endpoint-names.ts";
import { dateTime } from "../format.ts";
import { isOnAir } from "../health/verdict.ts";
import { Preview } from "../player/preview.tsx";
import { ScheduleLine } from "../schedule/schedule-line.tsx";
import { FAILOVER_NAMES } from "../setting-names.ts";
import { Facts } from "../tables/facts.tsx";
import { Findings } from "./findings.tsx";
import classes from "./route-summary.module.css";

export interface RouteProps {
  route: Route;
  health: RouteHealth;
  lost: boolean;
}

export function RouteSummary({ route, health, lost }: RouteProps) {
  const isRunning = !lost && health.status !== "stopped";
  const source = health.active_source_id && endpointNames(route)(health.active_source_id);
  const facts = {
    "Active source": !lost && (health.test_signal ? "Test signal" : source),
    Bitrate: !lost && isOnAir(health) && bitrate(health.bitrate_bps),
    Started: isRunning && route.started_at && dateTime(route.started_at),
    "Last switch": route.last_switch_at && dateTime(route.last_switch_at),
    Failover: route.sources.length > 1 ? FAILOVER_NAMES[route.backup_mode] : "No backup",
    ...(route.placed_on && { Node: route.placed_on }),
  };
  return (
    <Paper component="section" aria-label="Summary" className={classes.summary}>
      <div className={classes.picture}>
        <Preview key={route.id} route={health} lost={lost} />
      </div>
      <Stack miw={0}>
        <Facts facts={facts} />
        {!lost && <ScheduleLine route={health} />}
        {!lost && <Findings health={health} />}
      </Stack>
    </Paper>
  );
}
