import { type Tool, ToolError } from "@patchbay/tool-registry";
import { REDACTED, SECRET_FIELDS } from "../endpoints/secrets.ts";
import type { History } from "../history/index.ts";

const SECRETS: readonly string[] = [...SECRET_FIELDS, "url"];

/** The arguments have passed their schema, so a secret can be only under one of its own names. */
function redactFields(record: object): object {
  const fields = Object.entries(record).map(([key, value]) => [
    key,
    value && SECRETS.includes(key) ? REDACTED : redact(value),
  ]);
  return Object.fromEntries(fields);
}

function redact(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(redact);
  return typeof value === "object" && value !== null ? redactFields(value) : value;
}

/** Failures that come after something was changed or sent. Any other failure has changed nothing. */
const AFTER_THE_ACT = ["bind_failed", "probe_failed"];

/** Records who called a tool that writes, and with what. */
export function audited(tool: Tool, history: Pick<History, "recordAudit">): Tool {
  if (tool.hints?.mcp?.annotations?.readOnly) return tool;
  return {
    ...tool,
    async handler(args, context) {
      const { route_id, ...rest } = args as { route_id?: string; source_id?: string };
      const record = (routeId: string | undefined, details: object) =>
        history.recordAudit({
          actor: context.caller?.name ?? "unknown",
          action: tool.name,
          routeId,
          details,
        });
      try {
        const result = await tool.handler(args, context);
        const created =
          tool.name === "create_route" ? (result.data as { data: { id: string } }).data.id : undefined;
        await record(route_id ?? created, redactFields(rest));
        return result;
      } catch (error) {
        if (error instanceof ToolError && AFTER_THE_ACT.includes(error.code)) {
          await record(route_id, { source_id: rest.source_id, failed: error.message });
        }
        throw error;
      }
    },
  };
}
