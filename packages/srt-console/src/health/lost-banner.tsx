import { Group, Paper, Text } from "@mantine/core";
import { Unplug } from "lucide-react";
import { dateTime } from "../format.ts";

export const LOST = "Gateway lost";

/** Stays in view however far the page is scrolled. */
export function LostBanner({ knownAt }: { knownAt: number }) {
  return (
    <Paper
      role="alert"
      withBorder={false}
      bg="red"
      c="white"
      p="md"
      pos="sticky"
      top={8}
      style={{ zIndex: 5 }}
    >
      <Group wrap="nowrap">
        <Unplug size={28} style={{ flex: "none" }} />
        <div>
          <Text fw={650} size="lg">
            Lost contact with the gateway
          </Text>
          <Text size="sm">
            {knownAt > 0 && `Its last answer was at ${dateTime(knownAt)}. `}
            Streams may or may not be running. This page keeps trying.
          </Text>
        </div>
      </Group>
    </Paper>
  );
}
