import { Button, Text } from "@mantine/core";
import { count } from "@patchbay/wording";
import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { duration } from "../format.ts";
import { type Preset, refreshMs } from "../period/period.ts";
import { PeriodPicker } from "../period/period-picker.tsx";
import { usePeriod } from "../period/use-period.ts";
import { Facts } from "../tables/facts.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { Pending } from "../ui/pending.tsx";
import { Section } from "../ui/section.tsx";
import { AvailabilityTable } from "./availability-table.tsx";
import { type Report, readReport, reportFile } from "./report.ts";

const PRESETS: Preset[] = ["1h", "6h", "24h", "7d", "30d"];

function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  // A browser may ask where to save it before it reads it.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const totalsOf = ({ summary, availability }: Report) => ({
  "In service": count(availability.length, "route"),
  Outages: String(summary.outages),
  "Off air in all": duration(summary.off_air_ms / 1000),
  Switches: String(summary.switches),
});

export function AvailabilityPage() {
  const choice = usePeriod(PRESETS, "24h");
  const { period } = choice;
  // Nothing of the last period is kept meanwhile, or it could be downloaded as this one.
  const { data, error } = useQuery({
    queryKey: ["availability", period],
    queryFn: () => readReport(period),
    refetchInterval: refreshMs(period, 10_000),
  });
  return (
    <Page
      title="Availability"
      width={1200}
      actions={
        <Button
          leftSection={<Download size={16} />}
          disabled={!data}
          onClick={() => data && download(reportFile(data))}
        >
          Download CSV
        </Button>
      }
    >
      <Section title="Routes, worst first" actions={<PeriodPicker {...choice} />}>
        {(!data || error) && <Pending error={error} />}
        {data?.meta.warning && <Notice tone="warning">{data.meta.warning}</Notice>}
        {data && <Facts facts={totalsOf(data)} />}
        {data && <AvailabilityTable routes={data.availability} period={period} />}
        <Text size="xs" c="dimmed">
          A route is in service from its first media until someone stops it. Outages and the gaps of switches
          count against it. Figures are rounded down, and reach back 30 days.
        </Text>
      </Section>
    </Page>
  );
}
