import type { ReactNode } from "react";
import classes from "./facts.module.css";

/** A row of headline figures. One that is not known shows a dash. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className={classes.facts}>
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd className="figures">{value || "–"}</dd>
        </div>
      ))}
    </dl>
  );
}
