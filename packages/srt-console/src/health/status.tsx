import classes from "./status.module.css";
import type { Verdict } from "./verdict.ts";

export function Status({ label, tone }: Verdict) {
  return (
    <span data-tone={tone} className={classes.status}>
      {label}
    </span>
  );
}
