import { Group, NativeSelect, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useSearchParams } from "wouter";
import { request } from "../api/request.ts";
import { useFleet } from "../health/use-fleet.ts";
import { type Period, type Preset, rangeArgs } from "../period/period.ts";
import { PeriodPicker } from "../period/period-picker.tsx";
import { usePeriod } from "../period/use-period.ts";
import { Pager } from "../tables/pager.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { Pending } from "../ui/pending.tsx";
import { Section } from "../ui/section.tsx";
import { type Recording, RecordingsTable } from "./recordings-table.tsx";

const PRESETS: Preset[] = ["all", "7d", "30d"];
const PAGE_SIZE = 25;

interface Listing {
  data: Recording[];
  meta: { total: number };
  notes?: string[];
}

function Files({ routeId, period }: { routeId: string; period: Period }) {
  const [offset, setOffset] = useState(0);
  const paging = { page: offset / PAGE_SIZE + 1, limit: PAGE_SIZE };
  const { data, error } = useQuery({
    queryKey: ["recordings", routeId, period, offset],
    queryFn: () =>
      request<Listing>("POST", "/tools/list_recordings", {
        body: { route_id: routeId || undefined, ...rangeArgs(period), ...paging },
        isRead: true,
      }),
    placeholderData: keepPreviousData,
    // This also renews the links, which last an hour.
    refetchInterval: 5000,
  });
  if (!data || error) return <Pending error={error} />;
  // The others tell a model how to ask for the next page.
  const missingNodes = data.notes?.filter((note) => note.startsWith("Node "));
  return (
    <div>
      {missingNodes?.map((note) => (
        <Notice key={note} tone="warning">
          {note}
        </Notice>
      ))}
      <RecordingsTable recordings={data.data} isFiltered={routeId !== "" || period !== "all"} />
      <Pager offset={offset} size={PAGE_SIZE} total={data.meta.total} onChange={setOffset} />
    </div>
  );
}

export function RecordingsPage() {
  const [params, setParams] = useSearchParams();
  const choice = usePeriod(PRESETS, "all");
  const routeId = params.get("route") ?? "";
  const routes =
    useFleet().data?.routes.map(({ route_id, name }) => ({ value: route_id, label: name })) ?? [];
  routes.sort((a, b) => a.label.localeCompare(b.label, undefined, { numeric: true }));
  // Recordings outlive their route.
  if (routeId && !routes.some(({ value }) => value === routeId))
    routes.push({ value: routeId, label: "One route" });
  return (
    <Page title="Recordings" width={1200}>
      <Section
        title="Files, newest first"
        actions={
          <Group gap="xs" maw="100%">
            <NativeSelect
              aria-label="Filter by route"
              size="xs"
              w={220}
              data={[{ value: "", label: "All routes" }, ...routes]}
              value={routeId}
              onChange={({ target }) => setParams({ ...Object.fromEntries(params), route: target.value })}
            />
            <PeriodPicker {...choice} />
          </Group>
        }
      >
        <Files key={params.toString()} routeId={routeId} period={choice.period} />
        <Text size="xs" c="dimmed">
          Each file is a transport stream that plays alone, in VLC for one. A file that is still being
          recorded downloads as far as it has got.
        </Text>
      </Section>
    </Page>
  );
}
