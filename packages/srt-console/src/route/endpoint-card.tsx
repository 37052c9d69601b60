import { Group, Paper, Stack, Text, Title } from "@mantine/core";
import { bitrate } from "@patchbay/wording";
import { useId } from "react";
import type { Endpoint, EndpointKind } from "../api/types.ts";
import { endpointName } from "../endpoint-names.ts";
import { Status } from "../health/status.tsx";
import { endpointVerdict, UNKNOWN } from "../health/verdict.ts";
import { TagList } from "../ui/tag-list.tsx";
import { EndpointActions } from "./endpoint-actions.tsx";
import { Peers } from "./peers.tsx";
import type { RouteProps } from "./route-summary.tsx";
import { StreamLine } from "./stream-line.tsx";

export interface EndpointProps extends RouteProps {
  kind: EndpointKind;
  endpoint: Endpoint;
}

export function EndpointCard(props: EndpointProps) {
  const { kind, endpoint, route, health, lost } = props;
  const heading = useId();
  const hasId = ({ id }: { id: string }) => id === endpoint.id;
  const source = lost ? undefined : health.sources.find(hasId);
  const live = lost ? undefined : (source ?? health.destinations.find(hasId));
  const findings = health.findings.filter(({ endpoint_id }) => endpoint_id === endpoint.id);
  const verdict = live ? endpointVerdict(live, findings) : UNKNOWN;
  const isActive = !lost && endpoint.id === health.active_source_id;
  const rank = route.sources.findIndex(hasId);
  const roles = [
    rank >= 0 && route.sources.length > 1 && (rank === 0 ? "Primary" : "Backup"),
    !endpoint.enabled && "Disabled",
  ];

  return (
    <Paper
      component="article"
      aria-labelledby={heading}
      p="sm"
      style={isActive ? { borderColor: "var(--mantine-color-indigo-5)" } : undefined}
    >
      <Stack gap={8}>
        <Group gap="xs" wrap="nowrap" align="flex-start">
          <Group gap="2px 10px" miw={0}>
            <Title id={heading} order={3} miw={0}>
              {endpointName(kind, endpoint)}
            </Title>
            <TagList tags={roles.filter((role) => role !== false)} />
            {isActive && (
              <Text size="xs" fw={650} c="var(--mantine-color-anchor)">
                Active
              </Text>
            )}
          </Group>
          <Group gap="xs" ml="auto" flex="none">
            {live?.state === "flowing" && (
              <Text size="sm" fw={550} className="figures">
                {bitrate(live.bitrate_bps)}
              </Text>
            )}
            <Status {...verdict} />
          </Group>
        </Group>
        <div>
          <Text size="sm" c="dimmed">
            {[...health.sources, ...health.destinations].find(hasId)?.link.replace("[REDACTED]", "••••••")}
          </Text>
          {source?.state === "flowing" && source.stream && <StreamLine stream={source.stream} />}
        </div>
        {live && live.connections.length > 0 && (
          <Peers
            routeId={route.id}
            connections={live.connections}
            areConnected={endpoint.schema !== "UDP" && endpoint.schema !== "RTP"}
          />
        )}
        <EndpointActions {...props} />
      </Stack>
    </Paper>
  );
}
