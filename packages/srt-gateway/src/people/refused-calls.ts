import { auditedAs, type SrtToolkit } from "@patchbay/srt-toolkit";
import type { Caller, Middleware } from "@patchbay/tool-registry";
import type { Refusal, Refusals } from "./refusals.ts";
import { needsRole } from "./rights.ts";

type Toolkit = Pick<SrtToolkit, "registry" | "control">;

const CAUSE_BY_CODE: Record<string, Refusal["refused"]> = {
  protected: "protected",
  declined: "declined",
  forbidden: "tags",
};

/** Records a call to a tool that is above its caller's scope. A name that is no tool's is the caller's own text. */
export async function noteWithheld(refusals: Refusals, { registry }: Toolkit, name: string, caller?: Caller) {
  const tool = registry.get(name);
  const needed = tool?.scopes?.find((scope) => !caller?.scopes.includes(scope));
  if (!tool || !caller || !needed) return;
  const reason = needsRole(needed, caller);
  await refusals.note({ actor: auditedAs(caller), action: tool.name, refused: "scope", reason });
}

/** Records the calls that a route's protection, a person's answer or the caller's tags stopped. */
export function notingRefusedCalls(
  refusals: Refusals,
  { control }: Toolkit,
  isForwarded: (caller: Caller) => boolean,
): Middleware {
  const routeIn = async (args: unknown, caller?: Caller) => {
    const { route_id: given } = Object(args);
    return typeof given === "string" ? control.findRouteId(given, caller).catch(() => undefined) : undefined;
  };

  return async ({ tool, args, context: { caller } }, next) => {
    const outcome = await next();
    // The node that the caller spoke to keeps the record.
    if (outcome.ok || !caller || isForwarded(caller)) return outcome;
    const { code, message } = outcome.error;
    const call = { actor: auditedAs(caller), action: tool.name };

    const refused = CAUSE_BY_CODE[code];
    if (refused) {
      const routeId = await routeIn(args, caller);
      // A route's rows are shown to whoever may see that route, and the message may name another.
      const reason = routeId && refused === "protected" ? "A route's protection forbids it." : message;
      await refusals.note({ ...call, refused, reason, routeId });
    } else if (code === "not_found" && caller.tags && tool.capabilities?.writesFs) {
      // Not waited for, since the time taken must not tell the caller that the route exists.
      void Promise.all([routeIn(args, caller), routeIn(args)]).then(async ([seen, routeId]) => {
        const reason = "The route is outside the caller's tags.";
        if (routeId && !seen) await refusals.note({ ...call, refused: "tags", reason, routeId });
      });
    }
    return outcome;
  };
}
