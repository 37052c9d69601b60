import { useIntersection } from "@mantine/hooks";
import type { RouteSummary } from "@patchbay/srt-toolkit";
import {
  CircleStop,
  Hourglass,
  ImageOff,
  type LucideIcon,
  MonitorCheck,
  Unplug,
  VideoOff,
} from "lucide-react";
import { clockTime } from "../format.ts";
import { isOnAir } from "../health/verdict.ts";
import classes from "./monitor.module.css";
import { useThumbnail } from "./use-thumbnail.ts";

interface Props {
  route: RouteSummary;
  lost: boolean;
}

/** What a route is sending, or why there is nothing to see. Only one that is on screen asks for pictures. */
export function Monitor({ route, lost }: Props) {
  const { ref, entry } = useIntersection();
  const slate = slateFor({ route, lost });
  return (
    <div ref={ref} className={classes.monitor}>
      {slate ? <Slate {...slate} /> : entry?.isIntersecting && <Picture route={route} />}
    </div>
  );
}

interface SlateProps {
  Icon: LucideIcon;
  text: string;
  alarm?: boolean;
}

function slateFor({ route, lost }: Props): SlateProps | undefined {
  if (lost) return { Icon: Unplug, text: "No contact" };
  if (route.health === "stopped") return { Icon: CircleStop, text: "Off air" };
  if (route.test_signal) return { Icon: MonitorCheck, text: "Bars and tone" };
  return isOnAir(route) ? undefined : { Icon: VideoOff, text: "No signal", alarm: true };
}

function Slate({ Icon, text, alarm }: SlateProps) {
  return (
    <div className={classes.slate} data-alarm={alarm}>
      <Icon size={28} strokeWidth={1.5} />
      <span>{text}</span>
    </div>
  );
}

function Picture({ route }: Pick<Props, "route">) {
  const { data, dataUpdatedAt, errorUpdatedAt } = useThumbnail(route.route_id, route.active_source_id ?? "");
  if (errorUpdatedAt > dataUpdatedAt) return <Slate Icon={ImageOff} text="No picture" />;
  // Plain black would pass for black video.
  if (!data) return <Slate Icon={Hourglass} text="Fetching picture" />;
  return (
    <>
      <img src={data.url} alt={`On air on ${route.name}`} />
      <time dateTime={data.takenAt} className="figures">
        {clockTime(data.takenAt)}
      </time>
    </>
  );
}
