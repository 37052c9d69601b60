import { Button, Group, Text } from "@mantine/core";
import { capitalised } from "@patchbay/wording";
import { Download } from "lucide-react";
import { dateTime, dayAndMinute, duration, size } from "../format.ts";
import { Status } from "../health/status.tsx";
import { plainWords } from "../plain-words.ts";
import { DataTable } from "../tables/data-table.tsx";

export interface Recording {
  route: string | null;
  destination_id: string;
  destination: string | null;
  node?: string;
  file: string;
  started_at: string;
  duration_s: number;
  bytes: number;
  growing: boolean;
  delete_at: string | null;
  url: string;
}

function Origin({ route, destination, node }: Recording) {
  return (
    <>
      {route ?? "A deleted route"}
      <Text size="xs" c="dimmed">
        {capitalised(plainWords(destination ?? "a deleted destination"))}
        {node && `, on node ${node}`}
      </Text>
    </>
  );
}

const COLUMNS = {
  Route: (recording: Recording) => <Origin {...recording} />,
  Started: ({ started_at }: Recording) => dateTime(started_at),
  Length: ({ duration_s, growing }: Recording) => (
    <Group gap="0 8px">
      {duration(duration_s)} {growing && <Status label="Recording" tone="good" />}
    </Group>
  ),
  Size: ({ bytes }: Recording) => size(bytes),
  "Kept until": ({ delete_at }: Recording) => (delete_at ? dayAndMinute(delete_at) : "No end date"),
};

function DownloadLink({ url, route, started_at }: Recording) {
  return (
    <Button
      component="a"
      // The gateway's own name for itself may not be the one by which this browser reaches it.
      href={new URL(url, location.href).pathname}
      download
      aria-label={`Download ${route ?? "the recording"} from ${dateTime(started_at)}`}
      variant="default"
      size="xs"
      leftSection={<Download size={14} />}
    >
      Download
    </Button>
  );
}

export function RecordingsTable({
  recordings,
  isFiltered,
}: {
  recordings: Recording[];
  isFiltered: boolean;
}) {
  return (
    <DataTable
      label="Recordings"
      columns={COLUMNS}
      rows={recordings}
      keyOf={({ node, destination_id, file }) => `${node} ${destination_id} ${file}`}
      actions={(recording) => <DownloadLink {...recording} />}
      empty={
        isFiltered
          ? "No recording matches."
          : "Nothing has been recorded yet. To record a route, add a destination of the type Recording to it."
      }
    />
  );
}
