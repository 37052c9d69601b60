import { Button, Group, Stack, Text } from "@mantine/core";
import type { RouteSummary } from "@patchbay/srt-toolkit";
import { useMemo } from "react";
import { HEALTHS, stateOf } from "../health/verdict.ts";
import { filterRoutes, tagsOf } from "./filter.ts";
import { HealthCounts } from "./health-counts.tsx";
import { nameParts } from "./name-parts.ts";
import { RouteCard, RouteTile } from "./route-card.tsx";
import { useView } from "./use-view.ts";
import { ViewControls } from "./view-controls.tsx";
import classes from "./wall.module.css";

const WORST_FIRST = Object.keys(HEALTHS);
const byHealth = (a: RouteSummary, b: RouteSummary) =>
  WORST_FIRST.indexOf(stateOf(a)) - WORST_FIRST.indexOf(stateOf(b));

export function Wall({ routes, lost }: { routes: RouteSummary[]; lost: boolean }) {
  const [view, setView] = useView();
  const matching = filterRoutes(routes, view);
  const shown = matching.filter((route) => !view.health || stateOf(route) === view.health);
  if (view.order !== "name") shown.sort(byHealth);
  const isCompact = view.layout === "compact";
  const Item = isCompact ? RouteTile : RouteCard;
  // As text, so that the parts stay the same from one poll to the next.
  const names = JSON.stringify(matching.map(({ name }) => name));
  const parts = useMemo(() => nameParts(JSON.parse(names)), [names]);

  return (
    <>
      <Group justify="space-between" gap="sm">
        <HealthCounts
          routes={matching}
          lost={lost}
          chosen={view.health}
          onChoose={(health) => setView({ health })}
        />
        <ViewControls view={view} tags={tagsOf(routes)} onChange={setView} />
      </Group>
      {shown.length > 0 ? (
        <ul aria-label="Routes" className={isCompact ? classes.tiles : classes.cards}>
          {shown.map((route) => (
            <Item key={route.route_id} route={route} nameParts={parts.get(route.name)} lost={lost} />
          ))}
        </ul>
      ) : (
        <Stack align="center" py={64}>
          <Text c="dimmed">No route matches.</Text>
          <Button variant="default" onClick={() => setView({ name: "", tag: "", health: "" })}>
            Clear the filters
          </Button>
        </Stack>
      )}
    </>
  );
}
