import { Group, SimpleGrid, Text } from "@mantine/core";
import type { RouteHealth } from "@patchbay/srt-toolkit";
import { Lock } from "lucide-react";
import { orMissing } from "../api/or-missing.ts";
import { readRoute, UNPAGED } from "../api/routes.ts";
import { read } from "../api/tools.ts";
import { useLive } from "../api/use-live.ts";
import { LOST, LostBanner } from "../health/lost-banner.tsx";
import { Status } from "../health/status.tsx";
import { routeVerdict } from "../health/verdict.ts";
import { NotFound } from "../ui/not-found.tsx";
import { ALL_ROUTES, Page } from "../ui/page.tsx";
import { Pending } from "../ui/pending.tsx";
import { SavedNotes } from "../ui/saved-notes.tsx";
import { TagList } from "../ui/tag-list.tsx";
import { EndpointList } from "./endpoint-list.tsx";
import { RouteActions } from "./route-actions.tsx";
import { RouteHistory } from "./route-history.tsx";
import { RouteSummary } from "./route-summary.tsx";

async function loadRoute(route_id: string, timeoutMs: number) {
  const [route, health] = await Promise.all([
    readRoute(route_id, timeoutMs),
    read<RouteHealth>("get_route_health", { route_id, ...UNPAGED }, timeoutMs),
  ]);
  return { route, health };
}

export function RoutePage({ routeId }: { routeId: string }) {
  const { data, lost, knownAt } = useLive(["live-route", routeId], (timeoutMs) =>
    orMissing(loadRoute(routeId, timeoutMs)),
  );
  if (data === null) return <NotFound what="route" />;
  if (!data) return lost ? <LostBanner knownAt={knownAt} /> : <Pending />;

  const { route, health } = data;
  return (
    <Page
      title={route.name}
      alarm={lost ? LOST : undefined}
      back={ALL_ROUTES}
      width={1500}
      status={
        <Group gap={6}>
          <Group role="status">
            <Status {...routeVerdict(health, lost)} />
          </Group>
          {route.protected && (
            <Text size="xs" c="dimmed" mx={4}>
              <Lock size={12} style={{ verticalAlign: -1 }} /> Protected
            </Text>
          )}
          <TagList tags={route.tags} />
        </Group>
      }
      actions={<RouteActions route={route} health={health} />}
    >
      {lost && <LostBanner knownAt={knownAt} />}
      <SavedNotes />
      <RouteSummary route={route} health={health} lost={lost} />
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <EndpointList kind="source" route={route} health={health} lost={lost} />
        <EndpointList kind="destination" route={route} health={health} lost={lost} />
      </SimpleGrid>
      <RouteHistory route={route} />
    </Page>
  );
}
