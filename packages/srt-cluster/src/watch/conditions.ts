import type { Condition } from "@patchbay/srt-toolkit";
import { Named, type Node } from "../nodes/node.ts";
import { timingOf } from "../nodes/timing.ts";
import type { Roster } from "./roster.ts";

/** What is wrong with another node. One that was drained and then stopped is not missed. */
export function conditionsOf(node: Node, roster: Roster): Condition[] {
  const about = (
    code: string,
    severity: Condition["severity"],
    problem: string,
    fix: string,
  ): Condition[] => [{ code, severity, message: `${Named(node.name)} ${problem}`, fix }];
  if (node.state !== "up") {
    const problem = node.state === "lost" ? "stopped answering." : "was shut down.";
    const fix = "Start it again. If it is gone for good, forget it (drain_node with mode forget).";
    return node.isDraining ? [] : about("node_down", "warning", problem, fix);
  }
  if ((roster.silentMs(node) ?? 0) > 2 * node.leaseMs) {
    const problem =
      "holds its lease, but does not answer this node, so its routes cannot be watched from here.";
    return about(
      "node_unreachable",
      "error",
      problem,
      "Check its log, its --node-url and the network between.",
    );
  }
  if (node.vouchedAt - node.renewedAt > timingOf(node.leaseMs).breakMs) {
    const problem = "cannot reach the database. It keeps its routes for as long as it answers its peers.";
    return about("node_without_database", "error", problem, "Check the network between it and PostgreSQL.");
  }
  return (node.conditions ?? []).map((condition) => ({
    ...condition,
    code: `node_${condition.code}`,
    message: `${Named(node.name)}: ${condition.message}`,
  }));
}
