import { beyondLimit, type Control, controlWithin } from "@patchbay/srt-control";
import type { History } from "@patchbay/srt-history";
import type { Caller, Middleware, Tool } from "@patchbay/tool-registry";

export interface Fenceable {
  control: Control;
  history: History;
}

/** The parts as they are for a caller: where it is limited to tags, other routes are in none of them. */
export function partsFor<Parts extends Fenceable>(parts: Parts, caller: Caller | undefined): Parts {
  if (!caller?.tags) return parts;
  const control = controlWithin(parts.control, caller.tags);
  const history = parts.history.within(async () =>
    (await control.views()).map(({ route, live }) => ({
      id: route.id,
      createdAt: Date.parse(route.createdAt),
      status: live?.status ?? "stopped",
    })),
  );
  return { ...parts, control, history };
}

const fencedHandlers = new WeakSet<Tool["handler"]>();

/** Makes tools that keep to a caller's tags without knowing of them: a limited call builds them anew, on its own parts. */
export function fencedTools<Parts extends Fenceable>(parts: Parts, build: (parts: Parts) => Tool[]): Tool[] {
  return build(parts).map((tool, index) => {
    const handler: Tool["handler"] = (args, context) => {
      const own = context.caller?.tags ? (build(partsFor(parts, context.caller))[index] as Tool) : tool;
      return own.handler(args, context);
    };
    fencedHandlers.add(handler);
    return { ...tool, handler };
  });
}

/** Any other tool may know of every route, so a limited caller cannot use it. */
export const refuseUnfenced: Middleware = async ({ tool, context }, next) => {
  if (!context.caller?.tags || fencedHandlers.has(tool.handler)) return next();
  const { code, message } = beyondLimit(`use ${tool.name}`);
  return { ok: false, error: { code, message } };
};
