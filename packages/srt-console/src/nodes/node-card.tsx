import { Anchor, Group, Paper, Stack, Text, Title } from "@mantine/core";
import type { RouteSummary } from "@patchbay/srt-toolkit";
import { count } from "@patchbay/wording";
import { useId } from "react";
import { Link } from "wouter";
import { dateTime } from "../format.ts";
import { Status } from "../health/status.tsx";
import { routeVerdict, UNKNOWN } from "../health/verdict.ts";
import { routePath } from "../route-path.ts";
import { useFirstFew } from "../ui/use-first-few.tsx";
import { MoveButton } from "./move-button.tsx";
import { isInCluster, type Machine, nodeVerdict } from "./node.ts";
import { NodeActions } from "./node-actions.tsx";
import classes from "./node-routes.module.css";
import { Readings } from "./readings.tsx";

interface Props {
  node: Machine;
  /** Those that are placed on it. */
  routes: RouteSummary[];
  hasOthers: boolean;
  lost: boolean;
}

export function NodeCard({ node, routes, hasOthers, lost }: Props) {
  const heading = useId();
  const { shown, toggle } = useFirstFew(routes, 8);
  const member = isInCluster(node) ? node : undefined;
  const about = [
    member?.url,
    member?.version && `version ${member.version}`,
    hasOthers && node.status === "self" && "answering this page",
    member?.status === "down" && `last heard at ${dateTime(member.last_heard_at)}`,
  ];
  const running = routes.filter(({ health }) => health !== "stopped").length;
  return (
    <Paper component="article" aria-labelledby={heading} p="md" miw={0}>
      <Stack gap="sm">
        <div>
          <Group gap="xs" justify="space-between">
            <Group gap="xs" miw={0}>
              <Title id={heading} order={2} miw={0}>
                {member?.name ?? node.host.replace(/^patchbay@/, "")}
              </Title>
              <Status {...(lost ? UNKNOWN : nodeVerdict(node))} />
            </Group>
            {member && (hasOthers || member.draining) && <NodeActions node={member} />}
          </Group>
          <Text size="xs" c="dimmed" mt={4}>
            {about.filter(Boolean).join(" · ")}
          </Text>
        </div>
        {!lost && <Readings node={node} />}
        <Title order={3}>
          {routes.length > 0 ? `${count(routes.length, "route")}, ${running} started` : "No routes"}
        </Title>
        {routes.length > 0 && (
          <ul className={classes.routes}>
            {shown.map((route) => (
              <li key={route.route_id}>
                <Anchor component={Link} href={routePath({ id: route.route_id })} size="sm">
                  {route.name}
                </Anchor>
                <Status {...routeVerdict(route, lost)} />
                {member && hasOthers && <MoveButton route={route} from={member.name} size="xs" />}
              </li>
            ))}
          </ul>
        )}
        {toggle}
      </Stack>
    </Paper>
  );
}
