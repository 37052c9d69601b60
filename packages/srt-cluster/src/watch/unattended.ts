import type { Route } from "@patchbay/srt-control";
import { isReady } from "../nodes/verdict.ts";
import type { Layout } from "../store/layout.ts";
import type { Roster } from "./roster.ts";

/**
 * The scheduled routes that are left on nodes which are gone: those that are stopped, since only running ones are
 * taken over, and those that no node could take. A node that is too old to make changes leaves all of its own.
 * The first node that is ready follows their schedules.
 */
export async function readUnattended(roster: Roster, readLayout: () => Promise<Layout>): Promise<Route[]> {
  const all = [...roster.nodes.values()];
  if (all.every(({ state, isOutdated }) => state === "up" && !isOutdated)) return [];
  if (all.find((node) => isReady(node, roster.now))?.name !== roster.name) return [];
  const { config, placements, nodes } = await readLayout();
  return [...config.routes.values()].filter(({ id, schedule, wanted }) => {
    const row = placements.get(id);
    const home = nodes.get(row?.node ?? "");
    return (
      schedule && (home?.state === "up" ? home.isOutdated : !wanted.running || row?.reason === "stranded")
    );
  });
}
