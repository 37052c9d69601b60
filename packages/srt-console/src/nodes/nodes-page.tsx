import { SimpleGrid, Text } from "@mantine/core";
import type { RouteSummary } from "@patchbay/srt-toolkit";
import { useLive } from "../api/use-live.ts";
import { Conditions } from "../health/conditions.tsx";
import { LOST, LostBanner } from "../health/lost-banner.tsx";
import { useFleet } from "../health/use-fleet.ts";
import { Page } from "../ui/page.tsx";
import { Pending } from "../ui/pending.tsx";
import { isInCluster, type Machine, readNodes } from "./node.ts";
import { NodeCard } from "./node-card.tsx";

const isOn = (node: Machine) => (route: RouteSummary & { placed_on?: string | null }) =>
  !isInCluster(node) || route.placed_on === node.name;

function advice(nodes: Machine[]): string {
  if (nodes.length > 1)
    return "Before you stop or upgrade a node, drain it: its routes move to the others, and it gets no more until you resume it.";
  return nodes.some(isInCluster)
    ? "This is the only node, so its routes have nowhere to move. Start another gateway on the same database to add one."
    : "This gateway runs on one machine. Gateways that share a PostgreSQL database form a cluster, where routes can be moved and outlive their node.";
}

export function NodesPage() {
  const { data: nodes, ...contact } = useLive(["nodes"], readNodes);
  const fleet = useFleet();
  const lost = contact.lost || fleet.lost;
  const hasOthers = (nodes?.length ?? 0) > 1;
  return (
    <Page title="Nodes" alarm={lost ? LOST : undefined} width={hasOthers ? 1500 : 760}>
      {lost && <LostBanner knownAt={Math.min(contact.knownAt, fleet.knownAt)} />}
      {fleet.data && <Conditions conditions={fleet.data.conditions} />}
      {nodes && fleet.data ? (
        <>
          <Text size="sm" c="dimmed">
            {advice(nodes)}
          </Text>
          <SimpleGrid cols={{ base: 1, md: hasOthers ? 2 : 1 }} style={{ alignItems: "start" }}>
            {nodes.map((node) => (
              <NodeCard
                key={node.host}
                node={node}
                routes={fleet.data?.routes.filter(isOn(node)) ?? []}
                hasOthers={hasOthers}
                lost={lost}
              />
            ))}
          </SimpleGrid>
        </>
      ) : (
        !lost && <Pending />
      )}
    </Page>
  );
}
