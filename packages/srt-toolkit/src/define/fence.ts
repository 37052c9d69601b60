import { beyondLimit, type Control, controlWithin } from "@patchbay/srt-control";
import type { History } from "@patchbay/srt-history";
import type { Middleware, Tool } from "@patchbay/tool-registry";

interface Fenceable {
  control: Control;
  history: History;
}

const MOST_LIMITS_KEPT = 20;

/** The same parts, with no route that lacks all of these tags. */
function partsWithin<Parts extends Fenceable>(parts: Parts, tags: readonly string[]): Parts {
  const control = controlWithin(parts.control, tags);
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

/** Makes tools that keep to a caller's tags without knowing of them: each limit has them built anew, on its own parts. */
export function fencedTools<Parts extends Fenceable>(parts: Parts, build: (parts: Parts) => Tool[]): Tool[] {
  const built = new Map<string, Tool[]>();
  function toolsWithin(tags: readonly string[]): Tool[] {
    const key = JSON.stringify(tags);
    const tools = built.get(key) ?? build(partsWithin(parts, [...tags]));
    if (built.size > MOST_LIMITS_KEPT) built.clear();
    built.set(key, tools);
    return tools;
  }
  return build(parts).map((tool, index) => {
    const handler: Tool["handler"] = (args, context) => {
      const own = context.caller?.tags ? (toolsWithin(context.caller.tags)[index] as Tool) : tool;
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
