import { Group, Stack, Text } from "@mantine/core";
import type { RouteHealth } from "@patchbay/srt-toolkit";
import { CircleCheck } from "lucide-react";
import { FindingLine, findingTitle } from "../health/finding-line.tsx";
import { plainWords } from "../plain-words.ts";
import { useFirstFew } from "../ui/use-first-few.tsx";

export function Findings({ health }: { health: RouteHealth }) {
  // While a test signal is on, that is the news, and not the encoder that it stands in for.
  const findings = health.findings.toSorted(
    (a, b) => Number(b.code === "test_signal") - Number(a.code === "test_signal"),
  );
  const { shown, toggle } = useFirstFew(findings, 3);
  if (health.health === "stopped") {
    return (
      <Text size="sm" c="dimmed">
        This route is stopped. Nothing can connect until{" "}
        {health.schedule_status?.next_start ? "it starts" : "it is started"}.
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
      {shown.map((finding, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: findings have no identity, and their rows no state.
        <FindingLine key={index} severity={finding.severity}>
          <Text inherit fw={600}>
            {findingTitle(finding)}
          </Text>
          <Text inherit c="dimmed">
            {plainWords(`${finding.evidence} ${finding.fix ?? ""}`)}
          </Text>
        </FindingLine>
      ))}
      {toggle}
    </Stack>
  );
}
