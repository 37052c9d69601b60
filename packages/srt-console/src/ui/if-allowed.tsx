import type { ReactNode } from "react";
import { useMay } from "../me.ts";

/** Leaves out a control that leads to a tool, or another deed, which the login may not use. */
export function IfAllowed({ to, children }: { to: string; children: ReactNode }) {
  return useMay()(to) ? children : null;
}
