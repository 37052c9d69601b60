import { Group, Stack, Text } from "@mantine/core";
import type { RouteSummary } from "@patchbay/srt-toolkit";
import { bitrate, capitalised } from "@patchbay/wording";
import { Lock } from "lucide-react";
import { memo } from "react";
import { Link } from "wouter";
import { FindingLine, findingTitle } from "../health/finding-line.tsx";
import { Status } from "../health/status.tsx";
import { isOnAir, routeVerdict } from "../health/verdict.ts";
import { plainWords } from "../plain-words.ts";
import { NextStep } from "../schedule/schedule-line.tsx";
import { Monitor } from "../thumbnails/monitor.tsx";
import { TagList } from "../ui/tag-list.tsx";
import type { NamePart } from "./name-parts.ts";
import classes from "./route-card.module.css";

interface Props {
  route: RouteSummary;
  nameParts?: NamePart[];
  lost: boolean;
}

export const RouteCard = memo(({ route, nameParts, lost }: Props) => {
  const verdict = routeVerdict(route, lost);
  return (
    <li className={classes.card} data-tone={verdict.tone}>
      <Monitor route={route} lost={lost} />
      <Stack gap={6} p="sm" flex={1}>
        <Group gap="xs" wrap="nowrap" justify="space-between">
          <Name route={route} nameParts={nameParts} />
          <Status {...verdict} />
        </Group>
        <Group gap="xs" wrap="nowrap" justify="space-between">
          <Text size="sm" c="dimmed" truncate>
            {route.test_signal
              ? "Bars and tone"
              : capitalised(plainWords(route.active_source ?? "no source"))}
          </Text>
          <Rate route={route} lost={lost} />
        </Group>
        {!lost && !route.test_signal && <WorstFinding route={route} />}
        {!lost && <NextStep route={route} />}
        {route.tags.length > 0 && (
          <Group gap={4} mt="auto" pt={2}>
            <TagList tags={route.tags} />
          </Group>
        )}
      </Stack>
    </li>
  );
});

/** Small enough for a hundred to share one screen. */
export const RouteTile = memo(({ route, nameParts, lost }: Props) => {
  const verdict = routeVerdict(route, lost);
  return (
    <li className={classes.tile} data-tone={verdict.tone}>
      <Name route={route} nameParts={nameParts} />
      <Group gap={4} justify="space-between">
        <Text size="xs" fw={650} c="var(--tone)">
          {verdict.label}
        </Text>
        <Rate route={route} lost={lost} />
      </Group>
    </li>
  );
});

/** Shorter names fit any card. */
const LONG_NAME = 12;

function Name({ route, nameParts = [] }: Omit<Props, "lost">) {
  const parts = route.name.length > LONG_NAME ? nameParts : [{ text: route.name, isTelling: true }];
  return (
    <h2 className={classes.name}>
      <Link href={`/routes/${route.route_id}`} title={route.name} aria-label={route.name}>
        {parts.map(({ text, isTelling }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: words repeat, and hold no state.
          <span key={index} data-telling={isTelling} data-short={text.length <= 3}>
            {text}
          </span>
        ))}
      </Link>
      {route.protected && <Lock size={13} role="img" aria-label="Protected" />}
    </h2>
  );
}

function Rate({ route, lost }: Props) {
  if (lost || !isOnAir(route)) return null;
  return <span className={`figures ${classes.rate}`}>{bitrate(route.bitrate_bps)}</span>;
}

function WorstFinding({ route }: Pick<Props, "route">) {
  const [worst, ...others] = route.findings;
  if (!worst) return null;
  return (
    <Text component="div" size="xs">
      <FindingLine severity={worst.severity}>
        {findingTitle(worst)}
        {others.length > 0 && <b> +{others.length}&nbsp;more</b>}
      </FindingLine>
    </Text>
  );
}
