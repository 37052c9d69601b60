import {
  type Applied,
  type Control,
  commands,
  describeInterruptions,
  endpointLabel,
  freePorts as freePortsHere,
  InvalidError,
  type Mistake,
  type Request,
  type Route,
} from "@patchbay/srt-control";
import { pendingNotes } from "../define/pending.ts";
import { type RawRecord, without } from "../define/raw-input.ts";
import { applyList, namedPorts, type Outcome } from "./apply-command.ts";
import { type Difference, differences, lostSecrets } from "./difference.ts";
import { Mistakes } from "./mistakes.ts";
import { type FreePorts, withFreePorts } from "./port-picker.ts";
import { readRoute } from "./read-list.ts";

export const MOST_LISTED = { routes: 2000, endpoints: 20_000 };

export interface ApplyArguments {
  routes: unknown[];
  defaults?: RawRecord | undefined;
  replace?: boolean | undefined;
  /** `true` is `all`. */
  prune?: "endpoints" | "all" | boolean | undefined;
  tag?: string | undefined;
  start?: boolean | undefined;
  dry_run?: boolean | undefined;
  ports?: string | undefined;
}

export interface AppliedRoute {
  name: string;
  /** Unset for one that a dry run would create. */
  id?: string;
  action: "create" | "update" | "unchanged" | "delete";
  changes?: Difference[];
  /** Endpoints that the list left out, and that were not pruned. */
  kept?: string[];
  notes?: string[];
}

export type Runner = Pick<Control, "run"> & { freePorts?: FreePorts };

/** Refuses at once what is too large, or would delete everything. */
function assertSensible({ routes, defaults = {}, prune, tag }: ApplyArguments): void {
  const refuse = (message: string, hint: string) => new InvalidError({ field: "routes", message, hint });
  const split = "apply them in parts, each with its own tag";
  if (routes.length > MOST_LISTED.routes) throw refuse(`must be at most ${MOST_LISTED.routes}`, split);
  const lengthOf = (route: unknown, key: string) => {
    const list = Object(route)[key] ?? defaults[key];
    return Array.isArray(list) ? list.length : 0;
  };
  const count = routes.reduce<number>(
    (sum, one) => sum + lengthOf(one, "sources") + lengthOf(one, "destinations"),
    0,
  );
  if (count > MOST_LISTED.endpoints)
    throw refuse(`must have at most ${MOST_LISTED.endpoints} endpoints in all`, split);
  if (routes.length === 0 && prune === "all" && !tag)
    throw refuse(
      "is empty, so pruning would delete every route",
      "to delete those of one tag, give that tag",
    );
}

export function appliedRoute(
  { routeId, kept, notes }: Outcome,
  { before, after }: Applied,
  isDry: boolean,
): AppliedRoute {
  const [old, route] = [before.routes.get(routeId), after.routes.get(routeId) as Route];
  const changes = differences(old, route);
  const said = [...notes, ...lostSecrets(changes)];
  return {
    name: route.name,
    ...((old || !isDry) && { id: routeId }),
    action: old ? (changes.length > 0 ? "update" : "unchanged") : "create",
    ...(changes.length > 0 && { changes }),
    ...(kept.length > 0 && { kept: kept.map(endpointLabel) }),
    ...(said.length > 0 && { notes: said }),
  };
}

/** Makes the routes be as listed, in one change. It needs no running gateway, and cuts nothing from its result. */
export async function applyRoutes(
  { run, freePorts = freePortsHere }: Runner,
  args: ApplyArguments,
  request: Request,
) {
  const { replace = false, start = false, dry_run: dryRun = false } = args;
  const prune = args.prune === true ? "all" : args.prune || undefined;
  const tag = args.tag?.trim() || undefined;
  assertSensible({ ...args, prune, tag });
  const unreadable: Mistake[] = [];
  const defaults = without(args.defaults ?? {}, ["name", "id"]);
  const listed = args.routes.map((route, index) => readRoute(route, `routes.${index}`, defaults, unreadable));

  let mistakes = new Mistakes(unreadable);
  let edited: ReturnType<typeof applyList> | undefined;
  const applied = await withFreePorts({ range: args.ports, freePorts }, (pickerFor) =>
    run(
      commands.inParts("apply_routes", (draft) => {
        mistakes = new Mistakes(unreadable);
        const picker = pickerFor(draft, namedPorts(listed));
        edited = applyList(listed, { replace, prune, tag, start }, { draft, picker, mistakes });
        return { parts: edited.parts, isWrong: mistakes.all.length > 0 };
      }),
      { ...request, dryRun },
    ),
  ).catch((error) => Promise.reject(mistakes.refusal(error)));

  const { outcomes = [], unlisted = [] } = edited ?? {};
  const routes = outcomes.map((outcome) => appliedRoute(outcome, applied, dryRun));
  if (prune === "all") for (const { name, id } of unlisted) routes.push({ name, id, action: "delete" });
  const counts = { create: 0, update: 0, delete: 0, unchanged: 0 };
  for (const { action } of routes) counts[action]++;
  const isWhole = replace || tag;
  return {
    data: {
      dry_run: dryRun,
      counts,
      ...(applied.refused && { refused: applied.refused }),
      interruptions: describeInterruptions(applied.interruptions),
      routes,
      ...(isWhole &&
        prune !== "all" &&
        unlisted.length > 0 && { unlisted: unlisted.map(({ name }) => name) }),
    },
    notes: pendingNotes(applied),
  };
}

export type ApplyResult = Awaited<ReturnType<typeof applyRoutes>>;
