import { setTimeout as sleep } from "node:timers/promises";
import { type NetworkOptions, storedTools } from "@patchbay/srt-toolkit/files";
import { createSecret } from "@patchbay/tokens";
import type { ToolOutcome } from "@patchbay/tool-registry";
import type { Location } from "../storage/location.ts";
import { isClaimed } from "../storage/lock.ts";
import type { Storage } from "../storage/storage.ts";
import { answerCall, type Call } from "./call.ts";
import { callOverSocket } from "./socket.ts";

/** Long enough for a reload, and for a dead node's lease to run out. */
const PATIENCE_MS = 15_000;
const RETRY_MS = 250;

export interface Target {
  location: Location;
  storage: Storage;
  /** What routes are checked against while no gateway runs. */
  network: NetworkOptions;
}

/** Undefined while no gateway runs, and null where one runs and does not answer. */
async function callGateway({ location, storage }: Target, call: Call) {
  if (typeof location === "string") return isClaimed(location) ? callOverSocket(location, call) : undefined;
  const { invokeOnANode } = await import("@patchbay/srt-cluster");
  return invokeOnANode(storage.db, await storage.secret("cluster", createSecret), {
    ...call,
    tool: "apply_routes",
  });
}

/**
 * Has the running gateway make a change, since only it knows what is on air and can hold the new ports. The change
 * goes straight to the database only while none runs.
 */
export async function deliver(
  target: Target,
  call: Call,
): Promise<{ outcome: ToolOutcome; isRunning: boolean }> {
  for (const until = Date.now() + PATIENCE_MS; Date.now() < until; await sleep(RETRY_MS)) {
    const outcome = await callGateway(target, call);
    if (outcome) return { outcome, isRunning: true };
    if (outcome === null) continue;
    return {
      outcome: await answerCall(storedTools(target.storage.db, target.network), call),
      isRunning: false,
    };
  }
  const advice =
    typeof target.location === "string"
      ? "If it uses PostgreSQL, set DATABASE_URL. If it is older than this command, reload it."
      : "Run this where a node's --node-url can be reached.";
  throw new Error(`A gateway is running, and does not answer. Nothing was changed. ${advice}`);
}
