import { Button } from "@mantine/core";
import type { RouteHealth } from "@patchbay/srt-toolkit";
import { MonitorCheck, Pencil, Play, RotateCw, Square } from "lucide-react";
import { Link } from "wouter";
import { change } from "../api/tools.ts";
import { isOnAir } from "../health/verdict.ts";
import { ActionButton } from "../ui/action-button.tsx";

export function RouteActions({ health }: { health: RouteHealth }) {
  const { route_id, test_signal } = health;
  const isRunning = health.status !== "stopped";
  const call = (tool: string) => () => change(tool, { route_id });
  return (
    <>
      <ActionButton
        variant={isRunning ? "default" : "filled"}
        leftSection={isRunning ? <Square size={14} /> : <Play size={14} />}
        action={call(isRunning ? "stop_route" : "start_route")}
      >
        {isRunning ? "Stop" : "Start"}
      </ActionButton>
      {isRunning && (
        <ActionButton leftSection={<RotateCw size={14} />} action={call("restart_route")}>
          Restart
        </ActionButton>
      )}
      {isRunning && (test_signal || !isOnAir(health)) && (
        <ActionButton
          leftSection={<MonitorCheck size={14} />}
          action={call(test_signal ? "stop_test_signal" : "start_test_signal")}
        >
          {test_signal ? "End test signal" : "Send test signal"}
        </ActionButton>
      )}
      <Button
        component={Link}
        href={`/routes/${route_id}/edit`}
        variant="default"
        leftSection={<Pencil size={14} />}
      >
        Edit route
      </Button>
    </>
  );
}
