import { Group, Stack, Text } from "@mantine/core";
import type { RouteHealth } from "@patchbay/srt-toolkit";
import { CircleCheck } from "lucide-react";
import { capitalised } from "../format.ts";
import { FindingLine } from "../health/finding-line.tsx";
import { useFirstFew } from "../ui/use-first-few.tsx";

export function Findings({ health }: { health: RouteHealth }) {
  const { shown, toggle } = useFirstFew(health.findings, 3);
  if (health.status === "stopped") {
    return (
      <Text size="sm" c="dimmed">
        This route is stopped. Nothing can connect until you start it.
      </Text>
    );
  }
  if (shown.length === 0) {
    return (
      <Group gap={8} fz="sm">
        <CircleCheck size={16} color="var(--good)" /> Nothing is wrong.
      </Group>
    );
  }
  return (
    <Stack gap="xs" fz="sm">
      {shown.map(({ severity, endpoint, summary, evidence, fix }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: findings have no identity, and their rows no state.
        <FindingLine key={index} severity={severity}>
          <Text inherit fw={600}>
            {endpoint && `${capitalised(endpoint)}: `}
            {summary}
          </Text>
          <Text inherit c="dimmed">
            {evidence} {fix}
          </Text>
        </FindingLine>
      ))}
      {toggle}
    </Stack>
  );
}
