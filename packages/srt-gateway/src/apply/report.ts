import type { AppliedFile } from "@patchbay/srt-toolkit/files";
import { firstFew } from "@patchbay/wording";

type RouteResult = AppliedFile["routes"][number];

const SIGNS = { create: "+", update: "~", delete: "-", unchanged: "=" };
const MOST_NAMED = 10;

const shown = (value: unknown) => ((value ?? null) === null ? "(none)" : JSON.stringify(value));

function changeLine({ endpoint, field, from, to }: NonNullable<RouteResult["changes"]>[number]): string {
  if (field) return `${endpoint ? `${endpoint}: ` : ""}${field}: ${shown(from)} -> ${shown(to)}`;
  return to ? `+ ${endpoint}: ${to}` : `- ${endpoint}: ${from}`;
}

function routeLines({ action, name, changes = [], kept = [], notes = [] }: RouteResult): string[] {
  const details = [
    ...changes.map(changeLine),
    ...kept.map((endpoint) => `${endpoint} is not in the file. It stays, unless you pass --prune.`),
    ...notes,
  ];
  if (action === "unchanged" && details.length === 0) return [];
  return [`${SIGNS[action]} ${JSON.stringify(name)}`, ...details.map((line) => `    ${line}`)];
}

function unlistedLine(names: string[]): string {
  const quoted = names.map((name) => JSON.stringify(name));
  return `Not in the file, and kept unless you pass --prune: ${firstFew(quoted, MOST_NAMED)}.`;
}

export const hasChanges = ({ counts }: AppliedFile): boolean =>
  counts.create + counts.update + counts.delete > 0;

function summary(result: AppliedFile): string {
  const { create, update, delete: deleted, unchanged } = result.counts;
  if (!hasChanges(result)) return `Nothing to change: ${unchanged} unchanged.`;
  return result.dry_run
    ? `Dry run: ${create} to create, ${update} to change, ${deleted} to delete, ${unchanged} unchanged.`
    : `Applied: ${create} created, ${update} changed, ${deleted} deleted, ${unchanged} unchanged.`;
}

/** What `apply` prints. */
export function reportOf(result: AppliedFile): string {
  const { routes, unlisted = [], interruptions, notes } = result;
  return [
    ...routes.flatMap(routeLines),
    ...(unlisted.length > 0 ? [unlistedLine(unlisted)] : []),
    ...(result.dry_run ? interruptions : []),
    ...notes,
    summary(result),
  ].join("\n");
}
