import { read } from "../api/tools.ts";
import type { Verdict } from "../health/verdict.ts";

/** As `list_nodes` gives it. A reading is null for a node that does not answer. */
export interface Machine {
  host: string;
  status: "self" | "up" | "down";
  cpu: number | null;
  ram: number | null;
  la: string | null;
  network_in_bytes_per_sec: number | null;
  network_out_bytes_per_sec: number | null;
  storage: Record<string, { mountpoint: string; free_bytes: number; used_percent: number }>;
}

export interface ClusterNode extends Machine {
  name: string;
  url: string | null;
  version: string | null;
  draining: boolean;
  last_heard_at: string;
  routes: { running: number; stopped: number };
}

export const isInCluster = (node: Machine): node is ClusterNode => "draining" in node;

export const readNodes = (timeoutMs?: number) => read<Machine[]>("list_nodes", {}, timeoutMs);

export function nodeVerdict(node: Machine): Verdict {
  const isDrained = isInCluster(node) && node.draining;
  if (node.status === "down")
    return isDrained ? { label: "Drained, and down", tone: "neutral" } : { label: "Down", tone: "bad" };
  if (node.cpu === null) return { label: "Not answering", tone: "warning" };
  return isDrained ? { label: "Drained", tone: "warning" } : { label: "Up", tone: "good" };
}
