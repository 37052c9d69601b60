import {
  attempt,
  DIRECTIONS,
  type Direction,
  InvalidError,
  type LinkDraft,
  linkFromUrl,
  MAX_ENDPOINTS,
  type Mistake,
  REDACTED,
} from "@patchbay/srt-control";
import { compileSchema } from "@patchbay/tool-registry";
import { type Static, type TSchema, Type } from "@sinclair/typebox";
import { nullable, record } from "../define/fields.ts";
import { blanksAsNull, type RawRecord, tidy, without } from "../define/raw-input.ts";
import { settingsOf } from "../hydra/endpoint.ts";
import { trimmed, valueMistakes } from "../hydra/endpoint-input.ts";
import { ENDPOINT_INPUTS, type EndpointPatch, type Flat } from "../hydra/endpoint-schema.ts";
import { mistakeOf } from "../hydra/envelope.ts";
import { CLEAR, withoutNulls } from "../hydra/patch.ts";
import { tidyNewRoute, unusedSource } from "../hydra/route-input.ts";
import { RouteFields } from "../hydra/route-schema.ts";
import { typeOf } from "../hydra/synonyms.ts";
import { readWishes, type Wishes, withPort } from "./generated.ts";

export interface ListedEndpoint {
  /** Such as `routes.3.sources.0`. */
  path: string;
  id: unknown;
  name: string | undefined;
  /** Undefined where the record is wrong. */
  patch: EndpointPatch | undefined;
  clear: string[];
  wishes: Wishes;
  /** As much of its link as the record gives. */
  link: LinkDraft | undefined;
}

export interface ListedRoute {
  path: string;
  id: unknown;
  name: string;
  /** Undefined where they are wrong. */
  fields: Static<typeof RouteFields> | undefined;
  clear: string[];
  /** Undefined for a list that is left out. */
  lists: Record<Direction, ListedEndpoint[] | undefined>;
  /** Where one of its fields was given: in the route, or in the defaults. */
  pathOf(field: string): string;
}

const listOf = (direction: Direction) =>
  nullable(Type.Array(Type.Record(Type.String(), Type.Unknown()), { maxItems: MAX_ENDPOINTS[direction] }));

const RouteCheck = record({ ...RouteFields.properties, clear: nullable(CLEAR.clear) });
const ListsCheck = record({ sources: listOf("source"), destinations: listOf("destination") });
const endpointCheck = (direction: Direction) =>
  record({ ...ENDPOINT_INPUTS[direction].properties, clear: nullable(CLEAR.clear) });
const ENDPOINT_CHECKS = { source: endpointCheck("source"), destination: endpointCheck("destination") };

const compiled = new Map<TSchema, ReturnType<typeof compileSchema>>();

/** The value, or undefined after adding its mistakes to those that are known. */
function checked<Schema extends TSchema>(schema: Schema, value: unknown, mistakes: Mistake[]) {
  if (!compiled.has(schema)) compiled.set(schema, compileSchema(schema));
  const result = (compiled.get(schema) as ReturnType<typeof compileSchema>)(value);
  if (result.ok) return result.value as Static<Schema>;
  mistakes.push(...result.issues.map((issue) => mistakeOf(issue, issue.path)));
  return undefined;
}

export const under = (path: string, mistakes: Mistake[]): Mistake[] =>
  mistakes.map(({ field, message, hint }) => ({ field: `${path}.${field}`, message, hint }));

const asRecord = (value: unknown): RawRecord | undefined => {
  let found: RawRecord | undefined;
  tidy(value, (given) => (found = given));
  return found;
};

function linkIn(
  direction: Direction,
  patch: EndpointPatch,
  { port, streamid }: Wishes,
): LinkDraft | undefined {
  const { url, ...fields } = withoutNulls(trimmed(patch));
  const flat = { ...fields, ...(port && port.field !== "url" && { [port.field]: 1 }) } as Flat;
  const type = typeOf(direction, flat);
  const link = url
    ? attempt(() => linkFromUrl(withPort(url, 1), { direction, mode: flat.mode }))
    : type && settingsOf(type, flat).link;
  if (!link || link instanceof InvalidError) return undefined;
  return {
    ...link,
    ...((flat.streamid ?? streamid) && { streamId: flat.streamid ?? REDACTED }),
    ...(port && { listenPort: undefined, localPort: undefined }),
  };
}

function readEndpoint(
  direction: Direction,
  given: RawRecord,
  id: unknown,
  path: string,
  all: Mistake[],
): ListedEndpoint {
  const { record: raw, wishes } = readWishes(given);
  const misfits: Mistake[] = [];
  const value = checked(ENDPOINT_CHECKS[direction], raw, misfits);
  const { clear, ...patch } = (value ?? {}) as EndpointPatch & { clear?: string[] };
  // One that fails its schema never reaches the rules, so what they would find in its values is told now.
  if (!value) {
    const wrong = valueMistakes(
      direction,
      typeof raw.url === "string" ? { ...raw, url: withPort(raw.url, 1) } : raw,
    );
    all.push(
      ...under(path, [...wrong, ...misfits.filter(({ field }) => !wrong.some((one) => one.field === field))]),
    );
  }
  return {
    path,
    id,
    name: (typeof raw.name === "string" && raw.name.trim()) || undefined,
    patch: value && patch,
    clear: clear ?? [],
    wishes,
    link: value && linkIn(direction, patch, wishes),
  };
}

/** Reads one route of a list, with the defaults for the fields that it leaves out, and adds what is wrong with it. */
export function readRoute(item: unknown, path: string, defaults: RawRecord, all: Mistake[]): ListedRoute {
  const own = asRecord(item) ?? { name: item };
  const set = withoutNulls(blanksAsNull(own));
  const fromDefaults = Object.keys(defaults).filter((field) => !(field in set));
  const pathOf = (field: string) =>
    `${fromDefaults.includes(field.replace(/\..*/, "")) ? "defaults" : path}.${field}`;

  const given = { ...own, ...Object.fromEntries(fromDefaults.map((field) => [field, defaults[field]])) };
  const { sources, destinations, ...route } = tidyNewRoute(given);
  const mistakes = unusedSource(route);
  const { clear, ...fields } = checked(RouteCheck, without(route, ["source"]), mistakes) ?? {};
  const isRight = mistakes.length === 0;

  const lists = DIRECTIONS.map((direction) => {
    const key = `${direction}s` as const;
    const records = checked(ListsCheck, { [key]: { sources, destinations }[key] ?? null }, mistakes)?.[key];
    // Tidying drops the ids, which tell which endpoint a record that was read is.
    const untidied = Array.isArray(given[key]) ? given[key] : [];
    const read = (one: RawRecord, index: number) =>
      readEndpoint(direction, one, untidied[index]?.id, pathOf(`${key}.${index}`), all);
    return [direction, records?.map(read)];
  });
  all.push(...mistakes.map((mistake) => ({ ...mistake, field: pathOf(mistake.field) })));
  return {
    path,
    id: own.id,
    name: ["string", "number"].includes(typeof own.name) ? String(own.name).trim() : "",
    fields: isRight ? fields : undefined,
    clear: clear ?? [],
    lists: Object.fromEntries(lists),
    pathOf,
  };
}
