import type { ReactNode } from "react";
import { useMayCall } from "../allowed-tools.ts";

/** Leaves out a control that leads to a tool which the login may not call. */
export function IfAllowed({ tool, children }: { tool: string; children: ReactNode }) {
  return useMayCall(tool) ? children : null;
}
