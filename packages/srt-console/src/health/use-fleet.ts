import type { FleetHealth } from "@patchbay/srt-toolkit";
import { UNPAGED } from "../api/routes.ts";
import { read } from "../api/tools.ts";
import { useLive } from "../api/use-live.ts";

export const useFleet = () =>
  useLive(["fleet"], (timeoutMs) => read<FleetHealth>("get_fleet_health", UNPAGED, timeoutMs));
