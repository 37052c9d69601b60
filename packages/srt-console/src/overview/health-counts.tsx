import type { RouteSummary } from "@patchbay/srt-toolkit";
import { HEALTHS, stateOf } from "../health/verdict.ts";
import classes from "./health-counts.module.css";

interface Props {
  routes: RouteSummary[];
  lost: boolean;
  chosen: string;
  onChoose(health: string): void;
}

/** How many routes are in each state. Each count is also a filter. */
export function HealthCounts({ routes, lost, chosen, onChoose }: Props) {
  return (
    <div className={classes.counts}>
      {Object.entries(HEALTHS).map(([health, { label, tone }]) => {
        const count = routes.filter((route) => stateOf(route) === health).length;
        if (health === "test" && count === 0 && chosen !== health) return null;
        return (
          <button
            key={health}
            type="button"
            data-tone={lost || count === 0 ? "neutral" : tone}
            aria-pressed={health === chosen}
            onClick={() => onChoose(health === chosen ? "" : health)}
          >
            <b className="figures">{lost ? "?" : count}</b> {label}
          </button>
        );
      })}
    </div>
  );
}
