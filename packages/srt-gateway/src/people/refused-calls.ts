import { auditedAs, type SrtToolkit } from "@patchbay/srt-toolkit";
import type { Caller, Middleware } from "@patchbay/tool-registry";
import type { Refusal, Refusals } from "./refusals.ts";
import { needsRole } from "./rights.ts";

type Toolkit = Pick<SrtToolkit, "registry" | "control">;

function causeOf(code: string, args: unknown, { tags }: Caller): Refusal["refused"] | undefined {
  if (code === "protected" || code === "declined") return code;
  // Revealing a secret is the one thing that a tool refuses for the scope.
  if (code === "forbidden") return tags && !Object(args).reveal ? "tags" : "scope";
  return undefined;
}

async function routeIn(control: Toolkit["control"], args: unknown, caller?: Caller) {
  const { route_id: given } = Object(args);
  return typeof given === "string" ? control.findRouteId(given, caller).catch(() => undefined) : undefined;
}

/** Records a call to a tool that is above its caller's scope. A name that is no tool's is the caller's own text. */
export async function noteWithheld(
  refusals: Refusals,
  { registry, control }: Toolkit,
  { name, args, caller }: { name: string; args: unknown; caller?: Caller },
) {
  const tool = registry.get(name);
  const needed = tool?.scopes?.find((scope) => !caller?.scopes.includes(scope));
  if (!tool || !caller || !needed) return;
  const reason = needsRole(needed, caller);
  const routeId = await routeIn(control, args, caller);
  await refusals.note({ actor: auditedAs(caller), action: tool.name, refused: "scope", reason, routeId });
}

/** Records the calls that a route's protection, a person's answer or the caller's tags stopped. */
export function notingRefusedCalls(refusals: Refusals, { control }: Toolkit): Middleware {
  return async ({ tool, args, context: { caller } }, next) => {
    const outcome = await next();
    if (outcome.ok || !caller) return outcome;
    const { code, message } = outcome.error;
    const call = { actor: auditedAs(caller), action: tool.name };

    const refused = causeOf(code, args, caller);
    if (refused) {
      const routeId = await routeIn(control, args, caller);
      // A route's rows are shown to whoever may see that route, and the message may name another.
      const reason = routeId && refused === "protected" ? "A route's protection forbids it." : message;
      await refusals.note({ ...call, refused, reason, routeId });
    } else if (code === "not_found" && caller.tags && tool.capabilities?.writesFs) {
      // Not waited for, since the time taken must not tell the caller that the route exists.
      void Promise.all([routeIn(control, args, caller), routeIn(control, args)]).then(
        async ([seen, routeId]) => {
          const reason = "The route is outside the caller's tags.";
          if (routeId && !seen) await refusals.note({ ...call, refused: "tags", reason, routeId });
        },
      );
    }
    return outcome;
  };
}
