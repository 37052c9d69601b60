import { Button, Text } from "@mantine/core";
import { Plus } from "lucide-react";
import { useEffect } from "react";
import { Link, useSearchParams } from "wouter";
import { clockTime } from "../format.ts";
import { Conditions } from "../health/conditions.tsx";
import { LOST, LostBanner } from "../health/lost-banner.tsx";
import { useFleet } from "../health/use-fleet.ts";
import { stateOf } from "../health/verdict.ts";
import { IfAllowed } from "../ui/if-allowed.tsx";
import { Page } from "../ui/page.tsx";
import { Pending } from "../ui/pending.tsx";
import { rememberWall } from "../wall-address.ts";
import { filterRoutes } from "./filter.ts";
import { FirstSteps } from "./first-steps.tsx";
import { TagActions } from "./tag-actions.tsx";
import { useView } from "./use-view.ts";
import { Wall } from "./wall.tsx";

export function OverviewPage() {
  const { data, lost, knownAt } = useFleet();
  const [view] = useView();
  const search = useSearchParams()[0].toString();
  useEffect(() => rememberWall(search), [search]);
  const down = filterRoutes(data?.routes ?? [], view).filter((route) => stateOf(route) === "down").length;
  return (
    <Page
      title={view.tag ? `Routes: ${view.tag}` : "Routes"}
      alarm={lost ? LOST : down > 0 ? `${down} down` : undefined}
      // A clock that has stopped gives away a frozen screen, which nothing on the screen could report.
      status={
        data && (
          <Text size="sm" c="dimmed" mt={4} className="figures">
            <span className="mantine-visible-from-xs">Updated </span>
            {clockTime(knownAt)}
          </Text>
        )
      }
      actions={
        <>
          {view.tag && <TagActions tag={view.tag} />}
          <IfAllowed to="create_route">
            <Button component={Link} href="/routes/new" leftSection={<Plus size={16} />}>
              New route
            </Button>
          </IfAllowed>
        </>
      }
    >
      {lost && <LostBanner knownAt={knownAt} />}
      {data && <Conditions conditions={data.conditions} />}
      {!data && !lost && <Pending />}
      {data && (data.routes.length > 0 ? <Wall routes={data.routes} lost={lost} /> : <FirstSteps />)}
    </Page>
  );
}
