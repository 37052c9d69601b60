import { isDeepStrictEqual } from "node:util";
import { describeLink, type Endpoint, endpointLabel, REDACTED, type Route } from "@patchbay/srt-control";
import { fieldNamed, SECRET_NAMES } from "../hydra/endpoint-input.ts";
import { FLAT_DEFAULTS, flatRoute } from "../hydra/route.ts";
import { meaningOf } from "./edit-endpoint.ts";

/** With no field, an endpoint that comes or goes. A secret that changes is masked on both sides. */
export interface Difference {
  endpoint?: string;
  field?: string;
  from?: unknown;
  to?: unknown;
}

function shown(field: string, value: unknown): unknown {
  if (typeof value !== "string" || !(SECRET_NAMES as string[]).includes(field)) return value ?? null;
  return fieldNamed(field).mask?.(value) ?? REDACTED;
}

function between(was: Record<string, unknown>, will: Record<string, unknown>): Difference[] {
  return Object.keys({ ...was, ...will })
    .filter((field) => !isDeepStrictEqual(was[field], will[field]))
    .map((field) => ({ field, from: shown(field, was[field]), to: shown(field, will[field]) }));
}

const fieldsOf = (one: Endpoint) => ({ ...meaningOf(one), enabled: one.enabled, position: one.position });
const summary = ({ link, enabled }: Endpoint) =>
  describeLink(link, { withOptions: true }) + (enabled ? "" : " · disabled");

/** How a route differs from what it was, or from a new one, with no secret. */
export function differences(old: Route | undefined, route: Route): Difference[] {
  const was = old ? flatRoute({ ...old, tags: old.tags.toSorted() }) : { ...FLAT_DEFAULTS, name: route.name };
  const gone = new Map(old?.endpoints.map((one) => [one.id, one]));
  const sourcesFirst = route.endpoints.toSorted((a, b) => b.direction.localeCompare(a.direction));
  const edited = sourcesFirst.flatMap((one): Difference[] => {
    const before = gone.get(one.id);
    gone.delete(one.id);
    if (!before) return [{ endpoint: endpointLabel(one), from: null, to: summary(one) }];
    const changes = before === one ? [] : between(fieldsOf(before), fieldsOf(one));
    return changes.map((change) => ({ endpoint: endpointLabel(before), ...change }));
  });
  return [
    ...between(was, flatRoute({ ...route, tags: route.tags.toSorted() })),
    ...edited,
    ...[...gone.values()].map((one) => ({ endpoint: endpointLabel(one), from: summary(one), to: null })),
  ];
}

/** What an omission can take away unnoticed. */
export function lostSecrets(changes: Difference[]): string[] {
  return changes
    .filter(({ field = "", to }) => to === null && fieldNamed(field).protects)
    .map(({ endpoint, field }) => `Its ${endpoint} loses its ${field}, which kept strangers out.`);
}
