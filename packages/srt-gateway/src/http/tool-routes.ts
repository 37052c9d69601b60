import type { BearerEnv, JsonBodyEnv } from "@patchbay/http-guard";
import { ToolError, type ToolRegistry } from "@patchbay/tool-registry";
import type { QuestionStore } from "@patchbay/tool-registry-mcp";
import { Hono } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { needsRole } from "../people/rights.ts";
import { questionId, ShownQuestions } from "./confirmations.ts";
import { forbidden } from "./people/signed-in.ts";

/** Any other failure is the caller's to fix, and is 422. */
const STATUS_BY_CODE: Record<string, ContentfulStatusCode> = {
  unknown_tool: 404,
  not_found: 404,
  internal: 500,
  disk_full: 503,
  disk_failed: 503,
  database_locked: 503,
  database_damaged: 503,
  database_unreachable: 503,
  database_refused: 503,
  commit_unknown: 503,
  node_unreachable: 503,
  node_outdated: 503,
  timeout: 504,
};

/** The console's way to the tools: the same registry as MCP, so the same checks, audit and redaction. */
export function toolRoutes(registry: ToolRegistry, questions?: QuestionStore): Hono<BearerEnv & JsonBodyEnv> {
  const shown = new ShownQuestions(questions);
  return new Hono<BearerEnv & JsonBodyEnv>().post("/:name", async (c) => {
    const [tool, args] = [c.req.param("name"), c.var.body ?? {}];
    const request = [c.req.header("authorization"), tool, args];
    const answer = c.req.query("confirm");
    const lastShown = answer === undefined ? undefined : await shown.take(request);
    const agreedTo = answer === "true" ? lastShown : answer;

    const outcome = await registry.invoke(tool, args, {
      caller: c.var.caller,
      signal: c.req.raw.signal,
      // The caller is the person who would be asked, so their word is the confirmation.
      async confirm(question) {
        if (agreedTo === questionId(tool, question)) return true;
        throw new ToolError(question, { code: "input_required" });
      },
    });
    if (outcome.ok) return c.json({ ...(outcome.data as object), display: outcome.display });

    const { code, message, data } = outcome.error;
    const needed = code === "unknown_tool" && registry.get(tool)?.scopes?.[0];
    if (needed) return forbidden(c, needsRole(needed, c.var.caller));
    if (code === "forbidden") return forbidden(c, message);
    if (code === "input_required") {
      const confirm = questionId(tool, message);
      await shown.remember(request, confirm);
      return c.json({ error: "Confirmation required", question: message, confirm }, 409);
    }
    return c.json(data ?? { error: message }, STATUS_BY_CODE[code] ?? 422);
  });
}
