import {
  type Actor,
  type Change,
  type Config,
  DIRECTIONS,
  type Endpoint,
  endpointsOf,
  REDACTED,
  THE_SCHEDULE,
} from "@patchbay/srt-control";
import type { AuditActor, AuditEntry } from "@patchbay/srt-history";
import { flatAlias } from "./alias.ts";
import { flatOf } from "./endpoint.ts";
import { SECRET_HOLDERS } from "./endpoint-input.ts";
import { changedFields } from "./patch.ts";
import { FLAT_DEFAULTS, flatRoute } from "./route.ts";

export function auditedAs({ id, name, scopes, kind }: Actor & { kind?: string }): AuditActor {
  if (id === THE_SCHEDULE.id) return { id, name, kind: "schedule" };
  if (kind === "command") return { id, name, kind };
  return { id, name, kind: scopes.includes("person") ? "person" : "token" };
}

export function withoutSecrets(fields: object): object {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [
      name,
      value && SECRET_HOLDERS.includes(name) ? REDACTED : value,
    ]),
  );
}

/** What the audit log keeps of a change: what it changed, however it was sent, in the tools' own field names. */
export function auditEntry({
  actor,
  action,
  routeId,
  endpointId,
  tagId,
  aliasId,
  details,
  before,
  after,
}: Change): AuditEntry {
  const subject = action.replace(/^(create|update)_/, "");
  const both = <Item>(find: (config: Config) => Item | undefined) => [find(before), find(after)] as const;
  const [oldRoute, route] = both(({ routes }) => routes.get(routeId ?? ""));
  const [oldEndpoint, endpoint] = both(({ routes }) =>
    routes.get(routeId ?? "")?.endpoints.find(({ id }) => id === endpointId),
  );
  const [oldAlias, alias] = both(({ aliases }) => aliases.get(aliasId ?? ""));
  const [oldTag, tag] = both(({ tags }) => tags.get(tagId ?? ""));

  const placed = (one: Endpoint) => ({ ...flatOf(one), enabled: one.enabled, position: one.position });
  const fieldsOf = (one: Endpoint, old?: Endpoint) =>
    withoutSecrets(old ? changedFields(placed(old), placed(one)) : flatOf(one));
  const lists = () =>
    DIRECTIONS.map((direction) => [
      `${direction}s`,
      route && endpointsOf(route, direction).map((one) => fieldsOf(one)),
    ]);
  const fields: Record<string, () => unknown> = {
    route: () =>
      route && {
        ...changedFields(oldRoute ? flatRoute(oldRoute) : FLAT_DEFAULTS, flatRoute(route)),
        ...(!oldRoute && Object.fromEntries(lists())),
      },
    [endpoint?.direction ?? ""]: () => endpoint && fieldsOf(endpoint, oldEndpoint),
    interface: () => alias && changedFields(oldAlias ? flatAlias(oldAlias) : {}, flatAlias(alias)),
    tag: () => ({ name: tag?.name }),
  };
  const ids = {
    [`${(endpoint ?? oldEndpoint)?.direction}_id`]: endpointId,
    interface_id: oldAlias?.id,
    tag_id: oldTag?.id,
  };
  // Nothing else would say later which one it was.
  const name = action.startsWith("delete_") ? (oldTag ?? oldAlias)?.name : undefined;
  return {
    actor: auditedAs(actor),
    action,
    routeId,
    details: { ...ids, name, [subject]: fields[subject]?.(), ...details },
  };
}
