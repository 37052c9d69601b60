import { DIRECTIONS, type Direction, type Mistake } from "@patchbay/srt-control";
import type { RawRecord } from "../define/raw-input.ts";
import { HYDRA_MARK } from "../hydra/moved.ts";
import { NewRouteInput } from "../hydra/route-schema.ts";
import { FileError, type Problem } from "./file-error.ts";
import { readText } from "./file-text.ts";
import { FIRST_LINE, LAST_LINE } from "./frame.ts";
import { tellNamesakesApart } from "./namesakes.ts";
import type { Shape } from "./scalars.ts";
import { readValues } from "./values.ts";

/** A file of routes that has been read, and not checked against any rule yet. */
export interface RoutesFile {
  /** What `create_route` takes, but for the references. */
  routes: RawRecord[];
  /** Puts mistakes with paths such as `routes.0.name` on their lines. */
  refusal(mistakes: Mistake[]): FileError;
}

const ROUTES: Shape = { type: "array", items: NewRouteInput as Shape };
const EXPECTED = 'It must hold "routes:" with a list of routes, or be an export from HydraSRT.';
/** How a rule names another route of the list. */
const ROUTE_PATH = /\broutes\.\d+\b(?!\.\w)/g;
const BESIDE_ROUTES = /^(routes|x-.*|\$schema|backup_version|product_version)$/;

const isRecord = (value: unknown): value is RawRecord =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A route's endpoints with their paths. What is no endpoint is left for the schema to refuse. */
export function endpointsIn(route: RawRecord, index: number) {
  return DIRECTIONS.flatMap((direction: Direction) => {
    const list = route[`${direction}s`];
    return (Array.isArray(list) ? list : []).flatMap((record: unknown, at) =>
      isRecord(record) ? [{ record, direction, path: `routes.${index}.${direction}s.${at}` }] : [],
    );
  });
}

/** Reads YAML or JSON: our export, HydraSRT's, or a bare list of routes. It throws a `FileError`. */
export async function readRoutesFile(file: string): Promise<RoutesFile> {
  return parseRoutes(file, await readText(file));
}

export function parseRoutes(file: string, text: string): RoutesFile {
  const refusal = (message: string, line?: number) => new FileError(file, [{ message, line }]);
  if (text.includes(FIRST_LINE) && !text.includes(LAST_LINE)) {
    const message = `The file is cut short: an export ends with the line "${LAST_LINE}". If it is whole, add that.`;
    throw refusal(message, text.trimEnd().split("\n").length);
  }
  const { value, lines } = readValues(file, text, (isList) =>
    isList ? ROUTES : { properties: { routes: ROUTES } },
  );
  if (value === null) throw refusal(`It is empty. ${EXPECTED}`);
  const top = Array.isArray(value) ? { routes: value } : value;
  if (!isRecord(top) || !Array.isArray(top.routes)) throw refusal(EXPECTED, lines.get("routes") ?? 1);

  function lineOf(field: string): number | undefined {
    const steps = field.split(".").slice(Array.isArray(value) ? 1 : 0);
    while (steps.length > 0 && !lines.has(steps.join("."))) steps.pop();
    return lines.get(steps.join("."));
  }
  const problems: Problem[] = [
    ...Object.keys(top)
      .filter((name) => !BESIDE_ROUTES.test(name))
      .map((name) => ({
        line: lineOf(name),
        message: `${name} is not known beside routes. Indent a route's field under its route.`,
      })),
    ...top.routes.flatMap((route, index) =>
      isRecord(route)
        ? []
        : [{ line: lineOf(`routes.${index}`), message: "A route needs fields, such as name." }],
    ),
  ];
  if (!/^1(\.\d+)?$/.test(String(top.backup_version ?? 1)))
    problems.push({
      line: lineOf("backup_version"),
      message: "Only HydraSRT's backup_version 1.0 is known.",
    });
  if (problems.length > 0) throw new FileError(file, problems);

  const routes: RawRecord[] = top.routes;
  if (top.backup_version) {
    for (const { record } of routes.flatMap(endpointsIn)) Object.assign(record, HYDRA_MARK);
    tellNamesakesApart(routes);
  }
  const byLine = (path: string) => `line ${lineOf(path)}`;
  const problemOf = (mistake: Mistake) => ({
    line: lineOf(mistake.field),
    message: inWords(routes, {
      ...mistake,
      hint: mistake.hint?.replace(ROUTE_PATH, byLine),
      message: mistake.message.replace(ROUTE_PATH, byLine),
    }),
  });
  return { routes, refusal: (mistakes) => new FileError(file, mistakes.map(problemOf)) };
}

const PATH = /^routes\.(\d+)(?:\.(source|destination)s\.(\d+))?\.?(.*)$/;

/** Such as `Route "Studio", source "Main": latency must be at least 20 milliseconds`. */
function inWords(routes: RawRecord[], { field, message, hint }: Mistake): string {
  const [, index, direction, at, rest = field] = PATH.exec(field) ?? [];
  const named = (record: unknown, place = "") =>
    isRecord(record) && typeof record.name === "string" ? JSON.stringify(record.name) : Number(place) + 1;
  const route = routes[Number(index)];
  const endpoint = direction && `, ${direction} ${named(Object(route?.[`${direction}s`])[Number(at)], at)}`;
  const place = route ? `Route ${named(route, index)}${endpoint ?? ""}: ` : "";
  return `${place}${rest || "it"} ${message}${hint ? `: ${hint}` : ""}`;
}
