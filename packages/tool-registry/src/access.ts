import type { Tool } from "./tool.ts";

/** Who is calling, as established by the credential. */
export interface Caller {
  id: string;
  name: string;
  scopes: readonly string[];
  /** Set where the caller is limited to what carries one of these tags. It is for the tools to obey. */
  tags?: readonly string[] | undefined;
  /** Whether the caller can get more scopes by asking its user, as an OAuth client can. */
  canStepUp?: boolean;
}

/** What limits the tools on offer. Listing and calling go by the same rule. */
export interface Access {
  /** Without a caller, only tools that need no scope are on offer. */
  caller?: Caller;
  /** A further filter, such as a server's write policy. */
  allows?: (tool: Tool) => boolean;
}

/** Whether the caller holds every scope that a tool, resource or prompt needs. */
export function hasScopes(caller: Caller | undefined, item: { scopes?: readonly string[] }): boolean {
  return item.scopes?.every((scope) => caller?.scopes.includes(scope)) ?? true;
}

export function mayUse(tool: Tool, { caller, allows }: Access): boolean {
  return hasScopes(caller, tool) && (allows?.(tool) ?? true);
}

/** A caller that can step up is also shown the tools that it lacks scopes for, or it would never ask for them. */
export function maySee(tool: Tool, access: Access): boolean {
  return access.caller?.canStepUp ? (access.allows?.(tool) ?? true) : mayUse(tool, access);
}
