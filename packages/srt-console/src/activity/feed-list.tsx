import { Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Route } from "../api/types.ts";
import { endpointNames } from "../endpoint-names.ts";
import { dateTime } from "../format.ts";
import { type Period, rangeArgs, refreshMs } from "../period/period.ts";
import { Pager } from "../tables/pager.tsx";
import { Pending } from "../ui/pending.tsx";
import classes from "./feed-list.module.css";
import { type Feed, PAGE_SIZE } from "./feeds.ts";

interface Props {
  name: string;
  feed: Feed;
  /** All routes, and the gateway itself, when unset. */
  route?: Route;
  period: Period;
}

export function FeedList({ name, feed, route, period }: Props) {
  const [offset, setOffset] = useState(0);
  const { data, error } = useQuery({
    queryKey: ["activity", route?.id, name, period, offset],
    queryFn: () =>
      feed(
        { route_id: route?.id, ...rangeArgs(period), offset },
        endpointNames(route ?? { sources: [], destinations: [] }),
      ),
    placeholderData: keepPreviousData,
    // Older pages hold still while they are read.
    refetchInterval: offset === 0 && refreshMs(period, 3000),
  });
  if (!data || error) return <Pending error={error} />;

  return (
    <>
      <ol className={classes.feed}>
        {data.entries.map(({ ts, label, tone, text, detail }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: entries have no identity, and their rows no state.
          <li key={index} data-tone={tone}>
            <time dateTime={ts} className="figures">
              {dateTime(ts)}
            </time>
            <b>{label}</b>
            <span>
              {text} {detail && <small>{detail}</small>}
            </span>
          </li>
        ))}
      </ol>
      {data.entries.length === 0 && (
        <Text size="sm" c="dimmed" py="md">
          Nothing in this period.
        </Text>
      )}
      <Pager offset={offset} size={PAGE_SIZE} total={data.total} onChange={setOffset} />
    </>
  );
}
