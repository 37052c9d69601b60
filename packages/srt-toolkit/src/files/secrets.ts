import type { Direction, LinkFields, Mistake, Route } from "@patchbay/srt-control";
import { groupBy } from "@patchbay/srt-control/placement";
import { folded } from "../define/names.ts";
import type { RawRecord } from "../define/raw-input.ts";
import { SECRET_HOLDERS } from "../hydra/endpoint-input.ts";
import { EXPORTED_PREFIX, referencesIn, referenceTo, replaceReferences } from "../hydra/references.ts";
import { secretsOf } from "./export.ts";
import type { Named } from "./reference-names.ts";
import { endpointsIn } from "./routes-file.ts";
import type { Variables } from "./variables.ts";

/** One reference in a file. */
export interface Use {
  name: string;
  /** Such as `routes.0.sources.1.passphrase`. */
  path: string;
  record: RawRecord;
  direction: Direction;
  isSet: boolean;
}

export const missing = ({ name, path }: Use): Mistake => ({
  field: path,
  message: `needs ${name}, which is not set, and the gateway has no such secret to keep`,
});

/** A route that is renamed or copied in the file is a new one, and gets no other's secret. */
function misplaced(use: Use, owner: string | undefined): Mistake {
  if (owner === undefined) return missing(use);
  const message = `needs ${use.name}, which is not set. The gateway keeps it only for route ${JSON.stringify(owner)}`;
  return { field: use.path, message, hint: "to rename that route, do so on the gateway first" };
}

/** A secret may hold "&" or "%", so it cannot be put into a URL as it is. */
function liftOutOfUrl(record: RawRecord): void {
  if (typeof record.url !== "string" || !/^\s*srt:/i.test(record.url)) return;
  record.url = record.url.replace(/(?<=[?&])(passphrase|streamid)=([^&]*)/g, (option, field, value) => {
    if (referencesIn(value).length === 0 || record[field]) return option;
    record[field] = value;
    return "";
  });
}

/** Puts in the values that are set, and returns every reference of a route. */
function substitute(route: RawRecord, index: number, variables: Variables): Use[] {
  const uses: Use[] = [];
  for (const { record, direction, path } of endpointsIn(route, index)) {
    liftOutOfUrl(record);
    for (const field of SECRET_HOLDERS) {
      const text = record[field];
      if (typeof text !== "string" || (field === "url" && !/^\s*rtmp/i.test(text))) continue;
      record[field] = replaceReferences(text, (name) => {
        // A build server gives a secret that it lacks as an empty variable.
        const value = Object.hasOwn(variables, name) && variables[name]?.trim() ? variables[name] : undefined;
        uses.push({ name, path: `${path}.${field}`, record, direction, isSet: value !== undefined });
        return value ?? referenceTo(name);
      });
    }
  }
  return uses;
}

/** Whether the reference is to this stored secret, so that a new endpoint never takes over an old one's key. */
function means({ name, record, direction }: Use, { endpoint, name: exported }: Named): boolean {
  if (direction !== endpoint.direction) return false;
  if (name === exported) return true;
  // A reference keeps its name after its endpoint has been given another name or port.
  if (record.name || endpoint.name) return folded(String(record.name)) === folded(endpoint.name ?? "");
  const { peerPort, listenPort }: LinkFields = endpoint.link;
  return [record.port, record.localport].includes(peerPort ?? listenPort ?? Number.NaN);
}

/** Endpoints that differ only in their secrets are matched by their order, so one cannot be taken from among them. */
function twinMistakes(uses: Use[], stored: Named[]): Mistake[] {
  return [...new Set(stored.map(({ twins }) => twins))].flatMap((twins) => {
    const names = new Set(twins);
    const listed = uses.filter(({ name }) => names.has(name));
    const unset = listed.find(({ isSet }) => !isSet);
    if (!unset || listed.map(({ name }) => name).join() === twins.join()) return [];
    const message = `is one of ${twins.length} that only their order tells apart, and the order has changed`;
    return [
      { field: unset.path, message, hint: "first give their endpoints names of their own, and apply that" },
    ];
  });
}

/**
 * Fills a file's routes with the secrets that are set. A reference that is left keeps the secret that its endpoint
 * has on the gateway; where it could not, it is a mistake.
 */
export function resolveSecrets(given: RawRecord[], variables: Variables, stored: Route[]) {
  const routes = structuredClone(given);
  const all = secretsOf(stored);
  const secrets = groupBy(all, ({ route }) => folded(route.name));
  const owners = new Map(all.map(({ name, route }) => [name, route.name]));
  const [kept, mistakes]: [(Use & { isAsExported: boolean })[], Mistake[]] = [[], []];
  for (const [index, route] of routes.entries()) {
    const [uses, own] = [substitute(route, index, variables), secrets.get(folded(String(route.name))) ?? []];
    mistakes.push(...twinMistakes(uses, own));
    for (const use of uses.filter(({ isSet }) => !isSet)) {
      const mayKeep = use.name.startsWith(EXPORTED_PREFIX) && !use.path.endsWith(".url");
      if (!mayKeep) mistakes.push({ field: use.path, message: `needs ${use.name}, which is not set` });
      else if (!own.some((secret) => means(use, secret)))
        mistakes.push(own.length === 0 ? misplaced(use, owners.get(use.name)) : missing(use));
      else kept.push({ ...use, isAsExported: own.some(({ name }) => name === use.name) });
    }
  }
  return { routes, kept, mistakes };
}
