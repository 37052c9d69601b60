import { randomUUID } from "node:crypto";
import {
  canonicalHost,
  commands,
  DIRECTIONS,
  type Draft,
  type Endpoint,
  endpointLabel,
  found,
  freePorts as freePortsHere,
  type Link,
  type LinkFields,
  type Mistake,
  type Request,
  type Route,
  TAKEN,
  type WantedEndpoint,
} from "@patchbay/srt-control";
import { isMulticast } from "@patchbay/srt-engine";
import { folded } from "../define/names.ts";
import type { RawRecord } from "../define/raw-input.ts";
import { flatRoute, settingsOf } from "../hydra/route.ts";
import { appliedRoute, type Runner } from "./apply.ts";
import { namedPorts, type Outcome, portPicking } from "./apply-command.ts";
import { editRoute, type Match, matchOf } from "./edit-route.ts";
import { newKey, newStreamId } from "./generated.ts";
import { hasFarEnd } from "./match-endpoints.ts";
import { Mistakes } from "./mistakes.ts";
import { type PortPicker, withFreePorts } from "./port-picker.ts";
import { readRoute } from "./read-list.ts";

export interface CloneArguments {
  route_id: string;
  name: string;
  route?: RawRecord | undefined;
  dry_run?: boolean | undefined;
  ports?: string | undefined;
}

/** What the gateway owns of a link is made anew. A listener with a stream id shares its port, and so does a group's. */
function ownCopy({ link, name }: Endpoint, routeName: string, picker: PortPicker): Link {
  const { listenHost = "", listenPort, localPort, passphrase, streamId, path }: LinkFields = link;
  return {
    ...link,
    ...(localPort && { localPort: picker.next() }),
    ...(listenPort && !streamId && !isMulticast(listenHost) && { listenPort: picker.next() }),
    ...(listenPort && streamId && { streamId: newStreamId(routeName, name) }),
    ...(listenPort && passphrase && { passphrase: newKey() }),
    ...(path && { path: `${/^\/[^/?]+(?=\/)/.exec(path)?.[0] ?? "/live"}/${newKey()}` }),
  };
}

function copyOf(original: Route, name: string, { actor }: Draft, picker: PortPicker): Route {
  const tags = original.tags.filter((tag) => actor.tags?.includes(tag) ?? true);
  const endpoints = original.endpoints.map((one) => ({ ...one, link: ownCopy(one, name, picker) }));
  return { ...original, name, protected: false, tags, endpoints };
}

const farEndOf = ({ peerHost, peerPort, streamId, location }: LinkFields) =>
  JSON.stringify([peerHost && canonicalHost(peerHost), peerPort, streamId, location]);

/** A second connection can push the original's off, and a second sender doubles every packet. */
function keptApart(endpoints: WantedEndpoint[], original: Route, { pairs }: Match, notes: string[]) {
  const farEnds = new Set(original.endpoints.flatMap(({ link }) => (hasFarEnd(link) ? farEndOf(link) : [])));
  const asked = new Set([...pairs].flatMap(([{ patch }, { id }]) => (patch?.enabled ? id : [])));
  const copied = new Set(original.endpoints.map(({ id }) => id));
  return endpoints.map((one) => {
    if (!one.enabled || !hasFarEnd(one.link) || !farEnds.has(farEndOf(one.link))) return one;
    const enabled = asked.has(one.id) || !copied.has(one.id);
    const what = `Its ${endpointLabel(one as Endpoint)} has the same far end as the original's`;
    notes.push(
      enabled
        ? `${what}, so the two routes must not run at once.`
        : `${what}, and so is disabled. Give it another with update_${one.direction}, and enable it.`,
    );
    return { ...one, enabled };
  });
}

/** Creates a stopped copy of a route that can run beside it. */
export async function cloneRoute(
  { run, freePorts = freePortsHere }: Runner,
  args: CloneArguments,
  request: Request,
) {
  const { route_id, name, dry_run: dryRun = false } = args;
  const unreadable: Mistake[] = [];
  const listed = readRoute({ ...args.route, name }, "route", {}, unreadable);
  let mistakes = new Mistakes(unreadable);
  let outcome: Outcome | undefined;

  function clone(draft: Draft, picker: PortPicker) {
    const original = found(draft.routes.get(route_id));
    mistakes = new Mistakes(unreadable);
    if ([...draft.routes.values()].some((route) => folded(route.name) === folded(name)))
      mistakes.add([{ field: "name", message: TAKEN }]);
    const copy = copyOf(original, listed.name, draft, picker);
    const match = matchOf(listed, copy, true);
    // A port that is asked for is a new one, even where the copy could have shared the original's.
    for (const one of match.pairs.keys()) if (one.wishes.port) one.clear.push("localport");
    const rules = {
      replace: false,
      prune: false,
      tag: undefined,
      draft,
      mistakes,
      pickPort: portPicking([match], picker),
    };
    const { settings = settingsOf(flatRoute(copy), copy), endpoints, notes } = editRoute(match, rules);
    picker.done();

    const fresh = keptApart(endpoints, original, match, notes).map((one) => ({
      ...one,
      id: mistakes.renamed(one.id, randomUUID()),
    }));
    const [sources, destinations] = DIRECTIONS.map((way) =>
      fresh.filter(({ direction }) => direction === way),
    );
    const edit = mistakes.noting("route", () =>
      commands.copyRoute(original, { ...settings, sources, destinations })(draft),
    );
    if (original.protected && !settings.protected) notes.push("The copy is not protected.");
    if (settings.schedule) notes.push("It has a schedule, which will start it.");
    outcome = { routeId: edit?.routeId ?? "", kept: [], notes };
    mistakes.place(outcome.routeId, "route");
    return { parts: edit ? [edit] : [], isWrong: mistakes.all.length > 0 };
  }

  const applied = await withFreePorts({ range: args.ports, freePorts }, (pickerFor) =>
    run(
      commands.inParts("clone_route", (draft) => clone(draft, pickerFor(draft, namedPorts([listed])))),
      { ...request, dryRun },
    ),
  ).catch((error) => Promise.reject(mistakes.refusal(error)));
  return appliedRoute(outcome as Outcome, applied, dryRun);
}
