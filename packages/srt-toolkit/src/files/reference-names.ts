import { createHash } from "node:crypto";
import { type Endpoint, type LinkFields, linkType, type Route } from "@patchbay/srt-control";
import { groupBy } from "@patchbay/srt-control/placement";
import { EXPORTED_PREFIX } from "../hydra/references.ts";

const slug = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toUpperCase()
    .match(/[A-Z0-9]+/g)
    ?.join("_") ?? "";

/** What an endpoint is known by, where that stays the same as its neighbours come and go. */
function labelOf({ name, direction, link }: Endpoint): string {
  const { peerHost, peerPort, listenPort }: LinkFields = link;
  const host = peerHost ?? linkType(link.type).peer?.(link).host;
  return name ?? [direction, host, peerPort ?? listenPort].filter(Boolean).join(" ");
}

export interface Referred {
  route: Route;
  endpoint: Endpoint;
  /** As a record calls it. */
  field: string;
}

export interface Named extends Referred {
  name: string;
  /** All the names, in order, of the secrets that only their order tells from this one. */
  twins: string[];
}

const ENDINGS: Record<string, string> = { path: "KEY", location: "KEY" };

const plainName = ({ route, endpoint, field }: Referred): string =>
  EXPORTED_PREFIX +
  [route.name, labelOf(endpoint), ENDINGS[field] ?? field].map(slug).filter(Boolean).join("_");

/** Tells rivals for one name apart. A route's id counts only where its name does not do so. */
function identities(rivals: Referred[]): Map<string, Referred[]> {
  const routes = groupBy(new Set(rivals.map(({ route }) => route)), ({ name }) => name);
  const known = ({ name, id }: Route) => (routes.get(name)?.length === 1 ? name : id);
  return groupBy(rivals, ({ route, endpoint }) =>
    JSON.stringify([known(route), endpoint.direction, labelOf(endpoint)]),
  );
}

/**
 * Gives each secret a variable of its own, such as SECRET_STUDIO_MAIN_PASSPHRASE. Where two would share one, neither
 * gets it, so that a route cannot be named to be handed another's secret.
 */
export function nameSecrets(secrets: Referred[]): Named[] {
  return [...groupBy(secrets, plainName)].flatMap(([plain, rivals]) => {
    const distinct = identities(rivals);
    return [...distinct].flatMap(([identity, alike]) => {
      const digest = createHash("sha256").update(identity).digest("hex").slice(0, 12).toUpperCase();
      const own = distinct.size > 1 ? `${plain}_${digest}` : plain;
      const twins = alike.length > 1 ? alike.map((_, index) => `${own}_${index + 1}`) : [];
      return alike.map((secret, index) => ({ ...secret, name: twins[index] ?? own, twins }));
    });
  });
}
