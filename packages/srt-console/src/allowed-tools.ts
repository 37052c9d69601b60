import { createStore } from "./store.ts";

/** The tools that the login may call. While that is not known, all are offered, and the gateway decides. */
export const allowedTools = createStore<string[] | undefined>(undefined);

export function useMayCall(tool: string | undefined): boolean {
  const allowed = allowedTools.useValue();
  return !tool || !allowed || allowed.includes(tool);
}
