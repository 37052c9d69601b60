import type { Preset } from "../period/period.ts";
import { PeriodPicker } from "../period/period-picker.tsx";
import { usePeriod } from "../period/use-period.ts";
import { Section } from "../ui/section.tsx";
import { FeedList } from "./feed-list.tsx";
import { reportFeed } from "./feeds.ts";

const PRESETS: Preset[] = ["1h", "6h", "24h", "7d", "30d"];
const FEED = reportFeed("change");

/** The whole audit log, with what concerns no route: users, tokens, logins and refused calls. */
export function ChangesPage() {
  const choice = usePeriod(PRESETS, "24h");
  return (
    <Section title="Who did what" actions={<PeriodPicker {...choice} />}>
      <FeedList key={JSON.stringify(choice.period)} name="changes" feed={FEED} period={choice.period} />
    </Section>
  );
}
