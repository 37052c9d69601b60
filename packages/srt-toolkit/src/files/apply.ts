import { ControlError, type Mistake, type Route } from "@patchbay/srt-control";
import type { ToolFailure, ToolOutcome } from "@patchbay/tool-registry";
import type { ApplyResult } from "../bulk/apply.ts";
import { folded, hasTag } from "../define/names.ts";
import type { RawRecord } from "../define/raw-input.ts";
import type { RoutesFile } from "./routes-file.ts";
import { missing, resolveSecrets, type Use } from "./secrets.ts";
import type { Variables } from "./variables.ts";

export interface ApplyFileOptions {
  /** Calls `apply_routes`. */
  call(args: object): Promise<ToolOutcome>;
  /** What the references are read from. None unless given. */
  variables?: Variables;
  /** The gateway's routes, whose secrets the references that are not set may keep. */
  stored?: Route[];
  dryRun?: boolean | undefined;
  /** Deletes the routes and endpoints that are not in the file. */
  prune?: boolean | undefined;
  /** Starts the routes that are created. */
  start?: boolean | undefined;
  /** Tags the file's routes, and leaves all others alone. */
  tag?: string | undefined;
}

export type AppliedFile = ApplyResult["data"] & { notes: string[] };

/** The wrong file, or what is left of one, must not cost every route. */
function wipingMistakes(routes: RawRecord[], atRisk: Route[]): Mistake[] {
  const names = new Set(routes.map(({ name }) => folded(String(name))));
  if (atRisk.length === 0 || atRisk.some(({ name }) => names.has(folded(name)))) return [];
  const message = `has none of the gateway's ${atRisk.length}, so pruning would delete them all`;
  return [{ field: "routes", message, hint: "if that is meant, apply it without --prune first" }];
}

function mistakesIn({ data }: ToolFailure, kept: Use[]): Mistake[] {
  const { errors = {}, hints = {} }: { errors?: Record<string, string[]>; hints?: Record<string, string> } =
    Object(data);
  const unset = new Map(kept.map((use) => [use.path, missing(use)]));
  return Object.entries(errors).flatMap(([field, messages]) =>
    messages.map((message) => {
      const isAboutKeeping = /REDACTED|reference/.test(`${message} ${hints[field]}`);
      return (isAboutKeeping && unset.get(field)) || { field, message, hint: hints[field] };
    }),
  );
}

/** Makes the routes what a file says, whole or not at all. What is wrong is thrown as a `FileError`, by line. */
export async function applyRoutesFile(file: RoutesFile, options: ApplyFileOptions): Promise<AppliedFile> {
  const { call, variables = {}, stored = [], dryRun, prune, start, tag } = options;
  const { routes, kept, mistakes } = resolveSecrets(file.routes, variables, stored);
  const atRisk = prune ? stored.filter((route) => hasTag(route, tag)) : [];
  mistakes.push(...wipingMistakes(routes, atRisk));
  if (mistakes.length > 0) throw file.refusal(mistakes);

  const pruning = atRisk.length > 0 ? "all" : undefined;
  const outcome = await call({
    routes,
    replace: true,
    full: true,
    prune: pruning,
    dry_run: dryRun,
    start,
    tag,
  });
  if (!outcome.ok) {
    const told = mistakesIn(outcome.error, kept);
    throw told.length > 0 ? file.refusal(told) : new ControlError(outcome.error.code, outcome.error.message);
  }
  const { data, notes = [] } = outcome.data as { data: AppliedFile; notes?: string[] };
  // Someone who typed a new name may have meant to give a new secret.
  const renamed = [...new Set(kept.filter(({ isAsExported }) => !isAsExported).map(({ name }) => name))];
  const unset =
    renamed.length > 0 ? [`Not set, so the gateway's own secret is kept: ${renamed.join(", ")}.`] : [];
  return { ...data, notes: [...unset, ...notes] };
}
