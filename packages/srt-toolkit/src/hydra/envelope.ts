import { DatabaseError } from "@patchbay/database";
import { BLANK, ControlError, INVALID, InvalidError, type Mistake } from "@patchbay/srt-control";
import { HistoryError } from "@patchbay/srt-history";
import {
  compileSchema,
  type Issue,
  type Middleware,
  ToolError,
  type ToolFailure,
} from "@patchbay/tool-registry";
import type { TSchema } from "@sinclair/typebox";
import { type RawRecord, tidyArgument } from "../define/raw-input.ts";
import { FIELD_NAMES } from "./synonyms.ts";

/** HydraSRT's own words for the fields that it checks. */
function contractMessage(field: string, { kind, message }: Issue): string | undefined {
  if (kind === "required") return BLANK;
  if (kind === "unknown_key" || message.startsWith("must be at most")) return undefined;
  if (field === "backup_mode") return "must be active, passive, disabled or merge";
  if (/^backup_\w+_ms$/.test(field)) return "must be a non-negative integer";
  if (kind === "type" || field === "schema") return INVALID;
  return field === "position" ? "must be greater than or equal to 0" : undefined;
}

/** A record's fields are named without the argument that holds the record. */
export function mistakeOf(
  issue: Issue,
  path = typeof issue.path[1] === "string" ? issue.path.slice(1) : issue.path,
): Mistake {
  const message = contractMessage(String(path.at(-1)), issue);
  const hint = message && message !== BLANK ? issue.message : undefined;
  return { field: path.join(".") || "arguments", message: message ?? issue.message, hint };
}

export function errorsEnvelope(mistakes: Mistake[]) {
  const errors = new Map<string, string[]>();
  for (const { field, message } of mistakes) errors.set(field, [...new Set(errors.get(field)).add(message)]);
  const hints = mistakes.flatMap(({ field, hint }) => (hint ? [[field, hint]] : []));
  return {
    errors: Object.fromEntries(errors),
    ...(hints.length > 0 && { hints: Object.fromEntries(hints) }),
  };
}

function envelopeOf(issues: Issue[], required: unknown[]) {
  const isMissing = ({ path }: Issue) => path.length === 1 && required.includes(path[0]);
  const missing = issues.find(isMissing);
  if (!missing) return errorsEnvelope(issues.map((issue) => mistakeOf(issue)));
  const error = `Missing required '${missing.path[0]}' parameter`;
  if (issues.every(isMissing)) return { error };
  const others = issues
    .filter((issue) => issue !== missing)
    .map((issue) => [mistakeOf(issue).field, issue.message]);
  return { error, hints: Object.fromEntries(others) };
}

/** Gives every failure HydraSRT's `{ error }` or `{ errors }` envelope. */
export const errorEnvelopes: Middleware = async ({ tool }, next) => {
  const outcome = await next();
  if (outcome.ok) return outcome;
  const { issues, message } = outcome.error;
  const { required = [] } = (tool.inputJsonSchema ?? {}) as { required?: string[] };
  const data = outcome.error.data ?? (issues ? envelopeOf(issues, required) : { error: message });
  return { ok: false, error: { ...outcome.error, ...enveloped(data) } };
};

/** HydraSRT's clients read the text as JSON, so it holds the envelope and nothing else. */
const enveloped = (data: unknown) => ({
  data,
  display: [{ type: "text", text: JSON.stringify(data) }] as const,
});

/** The failure that HydraSRT's clients expect in place of a JSON-RPC error. */
export function unknownToolFailure(name: string): ToolFailure {
  const message = `Unknown tool: ${name}`;
  return { code: "unknown_tool", message, ...enveloped({ error: message }) };
}

/** What control calls a field, as a record calls it. HydraSRT reports a taken position under `route_id`. */
const RECORD_NAMES = new Map(Object.entries({ ...FIELD_NAMES, bind: ["bind_port"], sysName: ["sys_name"] }));

function inRecordNames(mistake: Mistake): Mistake {
  const nameOf = (field: string) =>
    mistake.endpointId && field === "position" ? "route_id" : (RECORD_NAMES.get(field)?.[0] ?? field);
  return { ...mistake, field: mistake.field.replace(/\w+$/, nameOf) };
}

/** Makes a failure of an error whose message is safe to show. Any other is passed on, to be logged. */
export function asToolError(error: unknown): unknown {
  if (error instanceof InvalidError) {
    const { code, message, mistakes } = new InvalidError(...error.mistakes.map(inRecordNames));
    return new ToolError(message, { code, data: errorsEnvelope(mistakes) });
  }
  const isSafe =
    error instanceof ControlError || error instanceof HistoryError || error instanceof DatabaseError;
  return isSafe ? new ToolError(error.message, { code: error.code }) : error;
}

/**
 * Makes the `prepare` of a tool that takes a record. One that fails its schema never reaches the rules, so what they
 * would find in its values is told in the same answer.
 */
export function prepareRecord(
  name: string,
  schema: TSchema,
  { tidy, mistakesIn }: { tidy(raw: RawRecord): RawRecord; mistakesIn(record: RawRecord): Mistake[] },
) {
  let check: ReturnType<typeof compileSchema> | undefined;
  return tidyArgument(name, (raw) => {
    const record = tidy(raw);
    const mistakes = mistakesIn(record);
    if (mistakes.length === 0) return record;
    check ??= compileSchema(schema);
    const checked = check(record);
    if (checked.ok) return record;
    const untold = checked.issues
      .map((issue) => mistakeOf(issue, issue.path))
      .filter(({ field }) => !mistakes.some((told) => told.field === field));
    throw new InvalidError(...untold, ...mistakes);
  });
}
