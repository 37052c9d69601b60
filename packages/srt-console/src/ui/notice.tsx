import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import classes from "./notice.module.css";

export function Notice({ tone, children }: { tone: "warning" | "bad"; children: ReactNode }) {
  return (
    <div role="alert" data-tone={tone} className={classes.notice}>
      <TriangleAlert size={16} />
      <div>{children}</div>
    </div>
  );
}
