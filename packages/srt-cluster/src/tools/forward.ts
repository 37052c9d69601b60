import type { Control } from "@patchbay/srt-control";
import { ASKS } from "@patchbay/srt-toolkit/tools";
import type { Middleware, ToolCall, ToolOutcome } from "@patchbay/tool-registry";
import { isForwarded } from "../here/own-calls.ts";
import { Named, type Node } from "../nodes/node.ts";
import { isReady } from "../nodes/verdict.ts";
import { PeerError, type Peers } from "../peers/peers.ts";
import { readPlacements } from "../store/placements.ts";
import type { Database } from "../store/tables.ts";
import type { Roster } from "../watch/roster.ts";

/** Well above the slowest tool. A node that has gone silent is given up on much sooner. */
const INVOKE_MS = 60_000;
/** They work on the media itself, so no other node can stand in. */
const NEED_THE_ENGINE = ["get_thumbnail", "test_source", "start_test_signal", "stop_test_signal"];
/** They are about this node, or ask every node themselves. */
const STAY_HERE = ["move_route", "list_recordings"];

interface Parts {
  db: Database;
  roster: Roster;
  peers: Peers;
  control: Pick<Control, "findRouteId">;
  isOutdated(): boolean;
}

const failure = (code: string, message: string): ToolOutcome => ({ ok: false, error: { code, message } });

/** Has a route's own node answer a call about it, since that has its media and can hold its ports. */
export function forwarding({ db, roster, peers, control, isOutdated }: Parts): Middleware {
  async function ownerOf({ tool, args, context: { caller } }: ToolCall): Promise<Node | undefined> {
    const { route_id: given, route } = Object(args);
    if (STAY_HERE.includes(tool.name)) return undefined;
    // A source that is open already must be copied, never dialled again.
    const named =
      tool.name === "test_route_source" && typeof route?.id === "string"
        ? (await db.selectFrom("endpoints").select("route_id").where("id", "=", route.id).executeTakeFirst())
            ?.route_id
        : given;
    const routeId = typeof named === "string" && (await control.findRouteId(named, caller));
    const row = routeId ? (await readPlacements(db, { routeIds: [routeId] })).get(routeId) : undefined;
    return row && roster.find(row.node);
  }

  /** Undefined where the node has done nothing. */
  async function forward(node: Node, { tool, rawArgs, context }: ToolCall, agreed: string[]) {
    if (!roster.mayAnswer(node)) return undefined;
    const { caller, canConfirm, signal } = context;
    const call = { tool: tool.name, args: rawArgs, caller, agreed: canConfirm ? agreed : undefined };
    try {
      const outcome = await peers.call(node, "invoke", call, { timeoutMs: INVOKE_MS, signal });
      return outcome && (outcome.ok || outcome.error.code !== "database_unreachable") ? outcome : undefined;
    } catch (error) {
      if (!(error instanceof PeerError && error.mayHaveActed && tool.capabilities?.writesFs))
        return undefined;
      const message = `${Named(node.name)} stopped answering in the middle of this call. Check whether the change was made before you repeat it.`;
      return failure("node_unreachable", message);
    }
  }

  return async (call, next) => {
    if (isForwarded(call.context.caller)) return next();
    const agreed: string[] = [];
    for (;;) {
      // What is wrong with the call, or with the database, is for the tool itself to say.
      const owner = await ownerOf(call).catch(() => undefined);
      const needsEngine = NEED_THE_ENGINE.includes(call.tool.name);
      const isWrite = call.tool.capabilities?.writesFs && !needsEngine;
      const upgraded =
        isOutdated() && isWrite ? roster.others.find((one) => isReady(one, roster.now)) : undefined;
      const node = owner && owner.name !== roster.name && !owner.isOutdated ? owner : upgraded;
      const outcome = node && (await forward(node, call, agreed));
      if (!outcome) {
        if (!needsEngine || !owner || owner.name === roster.name) return next();
        return failure(
          "node_unreachable",
          `${Named(owner.name)} has this route, and cannot do this now: see list_nodes.`,
        );
      }
      if (outcome.ok || outcome.error.code !== ASKS) return outcome;
      if (!(await call.context.confirm(outcome.error.message)))
        return failure("declined", "The user did not confirm, so nothing was changed.");
      agreed.push(outcome.error.message);
    }
  };
}
