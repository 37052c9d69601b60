import { useForceUpdate, useInterval } from "@mantine/hooks";
import { dayAndMinute } from "../format.ts";
import { Status } from "../health/status.tsx";

/** It follows the clock, since nothing in a token's record changes when its time is up. */
export function Expiry({ at }: { at: string }) {
  useInterval(useForceUpdate(), 1000, { autoInvoke: true });
  return Date.parse(at) > Date.now() ? dayAndMinute(at) : <Status label="Expired" tone="warning" />;
}
