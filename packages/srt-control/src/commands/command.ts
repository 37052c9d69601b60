import type { RouteSnapshot } from "@patchbay/srt-engine";
import type { Actor } from "../model/actor.ts";
import type { Config } from "../model/config.ts";
import { found } from "../model/control-error.ts";
import type { Route } from "../model/route.ts";
import type { Act } from "../reconcile/reconciler.ts";
import type { Database } from "../store/tables.ts";

/** A copy of the configuration for a command to edit. Nothing comes of the edit until it has passed every check. */
export interface Draft extends Config {
  /** Where it is limited to tags, the draft has only its routes and tags. */
  actor: Actor;
  live(routeId: string): RouteSnapshot | undefined;
  /** The ports of the routes that are left out, which are not free. */
  closedPorts?: ReadonlySet<number>;
}

/** Something that a command is about to do to a running route. */
export interface Interruption {
  /** As it was before the command. */
  route: Route;
  /** Completes "This will ...". */
  effect: string;
  /** Whether anybody would notice now. A protected route refuses the interruption even if not. */
  noticed: boolean;
}

/** What a command says of its edit. */
export interface Edit {
  action: string;
  routeId?: string;
  endpointId?: string;
  tagId?: string;
  aliasId?: string;
  /** Whether it asks again for what was already wanted, which the audit log has. */
  isRepeat?: boolean;
  /** For the audit log, where the configuration does not show them. */
  details?: Record<string, unknown>;
  /** Stores what is too large for the configuration, in the change's transaction. */
  store?(trx: Database): Promise<void>;
  /** What the engine must do once, beside running what is stored. */
  act?: Act;
  /** What the act interrupts. What an edit interrupts is worked out from the edit. */
  interrupts?: Interruption | false;
  /** For a change to several things: the edits that it is made of, each with its own audit row. With none, nothing is stored. */
  parts?: Edit[];
  /** The tags of an actor who is limited to some. */
  limit?: Actor["tags"];
  /** Whether the command has mistakes of its own to tell. The checks still run, so that all are told at once. */
  isWrong?: boolean | undefined;
}

export const partsOf = <Some extends { parts?: Some[] }>(edit: Some): Some[] => edit.parts ?? [edit];

/** It may be run several times, as after a question, and so has no effect outside the draft. */
export type Command = (draft: Draft) => Edit;

/** A command that has passed. Both configurations hold secrets. */
export interface Change extends Edit {
  actor: Actor;
  before: Config;
  after: Config;
}

/** A command on one route, which fails as "Not found" where there is none. */
export function onRoute(
  action: string,
  routeId: string,
  edit: (route: Route, draft: Draft) => Omit<Edit, "action"> & { route?: Route },
): Command {
  return (draft) => {
    const { route, ...said } = edit(found(draft.routes.get(routeId)), draft);
    if (route) draft.routes.set(routeId, route);
    return { action, routeId, ...said };
  };
}
