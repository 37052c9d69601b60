import type { Tool } from "./tool.ts";

/** Tools that only pass a call on. Middleware and the time-out wrap the call that they make, not their own. */
export const relays = new WeakSet<Tool>();
