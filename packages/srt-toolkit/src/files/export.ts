import { isDeepStrictEqual } from "node:util";
import {
  DIRECTIONS,
  type Endpoint,
  endpointsOf,
  maskSecrets,
  REDACTED,
  type Route,
} from "@patchbay/srt-control";
import { groupBy } from "@patchbay/srt-control/placement";
import { folded } from "../define/names.ts";
import type { RawRecord } from "../define/raw-input.ts";
import { flatOf, hasLists } from "../hydra/endpoint.ts";
import { ENDPOINT_DEFAULTS, SECRET_NAMES } from "../hydra/endpoint-input.ts";
import { ENDPOINT_INPUTS } from "../hydra/endpoint-schema.ts";
import { referenceTo } from "../hydra/references.ts";
import { FLAT_DEFAULTS, flatRoute } from "../hydra/route.ts";
import { RouteFields } from "../hydra/route-schema.ts";
import { type Named, nameSecrets } from "./reference-names.ts";

const collator = new Intl.Collator("en", { numeric: true });
const inOrder = (a: string, b: string) => collator.compare(a, b) || Number(a > b) - Number(a < b);

/** The fields that differ from their defaults, in the order of `names`. */
function stated(record: RawRecord, names: string[], defaults: RawRecord): RawRecord {
  const isStated = (name: string) =>
    record[name] !== undefined && !isDeepStrictEqual(record[name], defaults[name]);
  return Object.fromEntries(names.filter(isStated).map((name) => [name, record[name]]));
}

/** With no actor, every secret is masked, stream ids too. */
const masked = (endpoint: Endpoint) =>
  flatOf({ ...endpoint, link: maskSecrets(endpoint.link, { actor: undefined }) });

/** Each secret of some routes, with the name of its reference. */
export function secretsOf(routes: Route[]): Named[] {
  return nameSecrets(
    routes.flatMap((route) =>
      route.endpoints.flatMap((endpoint) => {
        const flat = flatOf(endpoint);
        return SECRET_NAMES.filter((field) => flat[field]).map((field) => ({ route, endpoint, field }));
      }),
    ),
  );
}

function exportedEndpoint(endpoint: Endpoint, references: Map<string, string>): RawRecord {
  const { options, ...flat } = masked(endpoint);
  const record: RawRecord = { ...flat, options: options && stated(options, Object.keys(options).sort(), {}) };
  for (const field of SECRET_NAMES) {
    const name = references.get(`${endpoint.id} ${field}`);
    record[field] = name && String(flat[field]).replace(REDACTED, () => referenceTo(name));
  }
  const fields = Object.keys(ENDPOINT_INPUTS[endpoint.direction].properties);
  const names = new Set([
    "name",
    "enabled",
    "schema",
    "mode",
    ...fields.filter((name) => name !== "options"),
    "options",
  ]);
  return stated(record, [...names], {
    ...ENDPOINT_DEFAULTS,
    limit_access: hasLists(flat),
    multicast: flat.multicast,
  });
}

/**
 * Routes as `apply_routes` takes them, by name: no ids, times, state or defaults, and a reference for each secret.
 * The references are named among `all`, so that a part of an export reads as it does in the whole.
 */
export function exportedRoutes(routes: Route[], all = routes): RawRecord[] {
  const references = new Map(
    secretsOf(all).map(({ endpoint, field, name }) => [`${endpoint.id} ${field}`, name]),
  );
  const namesakes = groupBy(all, ({ name }) => folded(name));
  return routes
    .toSorted((a, b) => inOrder(a.name, b.name) || inOrder(a.id, b.id))
    .map((route) => {
      const flat = { ...flatRoute(route), tags: route.tags.toSorted(inOrder) };
      const lists = DIRECTIONS.map((direction): [string, RawRecord[]] => [
        `${direction}s`,
        endpointsOf(route, direction).map((endpoint) => exportedEndpoint(endpoint, references)),
      ]);
      return {
        // Nothing else tells two routes of one name apart.
        ...(namesakes.get(folded(route.name))?.length !== 1 && { id: route.id }),
        ...stated(flat, Object.keys(RouteFields.properties), FLAT_DEFAULTS),
        ...Object.fromEntries(lists.filter(([, list]) => list.length > 0)),
      };
    });
}
