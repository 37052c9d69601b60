import { Tabs } from "@mantine/core";
import type { Route } from "../api/types.ts";
import type { Period } from "../period/period.ts";
import { FeedList } from "./feed-list.tsx";
import { eventFeed, logFeed, reportFeed } from "./feeds.ts";

const TABS = [
  { value: "timeline", label: "Timeline", feed: reportFeed() },
  { value: "events", label: "Events", feed: eventFeed },
  { value: "logs", label: "Logs", feed: logFeed },
  { value: "changes", label: "Who did what", feed: reportFeed("change") },
];

export function Activity({ route, period }: { route: Route; period: Period }) {
  return (
    <Tabs defaultValue="timeline" keepMounted={false}>
      <Tabs.List aria-label="Activity">
        {TABS.map(({ value, label }) => (
          <Tabs.Tab key={value} value={value} px={{ base: 7, xs: "md" }}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {TABS.map(({ value, feed }) => (
        <Tabs.Panel key={value} value={value} mih={160}>
          <FeedList key={JSON.stringify(period)} name={value} feed={feed} route={route} period={period} />
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}
