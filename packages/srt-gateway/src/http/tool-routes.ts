import type { BearerEnv, JsonBodyEnv } from "@patchbay/http-guard";
import { ToolError, type ToolRegistry } from "@patchbay/tool-registry";
import { Hono } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";

/** Any other failure is the caller's to fix, and is 422. */
const STATUS_BY_CODE: Record<string, ContentfulStatusCode> = {
  unknown_tool: 404,
  not_found: 404,
  internal: 500,
  timeout: 504,
};

/** The console's way to the tools: the same registry as MCP, so the same checks, audit and redaction. */
export function toolRoutes(registry: ToolRegistry): Hono<BearerEnv & JsonBodyEnv> {
  return new Hono<BearerEnv & JsonBodyEnv>().post("/:name", async (c) => {
    const outcome = await registry.invoke(c.req.param("name"), c.var.body ?? {}, {
      caller: c.var.caller,
      signal: c.req.raw.signal,
      // The caller is the person who would be asked, so their word is the confirmation.
      async confirm(question) {
        if (c.req.query("confirm") === "true") return true;
        throw new ToolError(question, { code: "input_required" });
      },
    });
    if (outcome.ok) return c.json({ ...(outcome.data as object), display: outcome.display });

    const { code, message, data } = outcome.error;
    if (code === "input_required") return c.json({ error: "Confirmation required", question: message }, 409);
    return c.json(data ?? { error: message }, STATUS_BY_CODE[code] ?? 422);
  });
}
