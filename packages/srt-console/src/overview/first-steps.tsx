import { Button, Paper, Text, Timeline, Title } from "@mantine/core";
import { use } from "react";
import { Link } from "wouter";
import { Login, useMay } from "../me.ts";

export function FirstSteps() {
  const { me } = use(Login);
  if (!useMay()("create_route")) {
    return (
      me && (
        <Text c="dimmed" ta="center" py={64}>
          {me.tags ? "No route has one of your tags." : "There are no routes yet."}
        </Text>
      )
    );
  }
  return (
    <Paper p="xl" maw={620} mx="auto" mt="lg">
      <Title order={2} size="h1">
        No routes yet
      </Title>
      <Text c="dimmed" mt={4} mb="xl">
        A route takes a stream from a source, or its backups, and relays it to destinations.
      </Text>
      <Timeline bulletSize={28} lineWidth={2}>
        <Timeline.Item bullet="1" title="Create a route">
          <Text size="sm" c="dimmed">
            Fill in the form, or paste the srt://, udp:// or rtmp:// URLs that you already have.
          </Text>
          <Button component={Link} href="/routes/new" mt="sm">
            Create your first route
          </Button>
        </Timeline.Item>
        <Timeline.Item bullet="2" title="Start it, then connect">
          <Text size="sm" c="dimmed">
            Each source and destination has connect info to copy, for OBS, vMix, ffmpeg, VLC and more.
          </Text>
        </Timeline.Item>
        <Timeline.Item bullet="3" title="Let an assistant help">
          <Text size="sm" c="dimmed">
            With a token, an MCP client can build routes and tell you why one is down.
          </Text>
          <Button component={Link} href="/settings/tokens" variant="default" mt="sm">
            Add an MCP token
          </Button>
        </Timeline.Item>
      </Timeline>
    </Paper>
  );
}
