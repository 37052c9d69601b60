import { Button } from "@mantine/core";
import { Film, Pencil, Play, RotateCw, Square } from "lucide-react";
import { Link } from "wouter";
import { change } from "../api/tools.ts";
import { MoveButton } from "../nodes/move-button.tsx";
import { routePath } from "../route-path.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { IfAllowed } from "../ui/if-allowed.tsx";
import { CloneButton } from "./clone-button.tsx";
import type { RouteProps } from "./route-summary.tsx";
import { TestSignalButton } from "./test-signal.tsx";

export function RouteActions({ route, health }: Omit<RouteProps, "lost">) {
  const isRunning = health.status !== "stopped";
  const calling = (tool: string) => ({ tool, action: () => change(tool, { route_id: route.id }) });
  return (
    <>
      <ActionButton
        variant={isRunning ? "default" : "filled"}
        leftSection={isRunning ? <Square size={14} /> : <Play size={14} />}
        {...calling(isRunning ? "stop_route" : "start_route")}
      >
        {isRunning ? "Stop" : "Start"}
      </ActionButton>
      {isRunning && (
        <ActionButton leftSection={<RotateCw size={14} />} {...calling("restart_route")}>
          Restart
        </ActionButton>
      )}
      <TestSignalButton health={health} />
      {route.placed_on !== undefined && <MoveButton route={health} from={route.placed_on} />}
      {route.destinations.some(({ schema }) => schema === "FILE") && (
        <Button
          component={Link}
          href={`/recordings?route=${route.id}`}
          variant="default"
          leftSection={<Film size={14} />}
        >
          Recordings
        </Button>
      )}
      <CloneButton route={route} />
      <IfAllowed to="update_route">
        <Button
          component={Link}
          href={`${routePath(route)}/edit`}
          variant="default"
          leftSection={<Pencil size={14} />}
        >
          Edit route
        </Button>
      </IfAllowed>
    </>
  );
}
