import { capitalised } from "@patchbay/wording";
import { CircleX, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Finding } from "../api/types.ts";
import { plainWords } from "../plain-words.ts";
import classes from "./finding-line.module.css";
import { SEVERITY_TONES } from "./verdict.ts";

const ICONS = { error: CircleX, warning: TriangleAlert, info: Info };

export const findingTitle = ({ endpoint, summary }: Finding) =>
  plainWords(endpoint ? `${capitalised(endpoint)}: ${summary}` : summary);

export function FindingLine({ severity, children }: { severity: Finding["severity"]; children: ReactNode }) {
  const Icon = ICONS[severity];
  return (
    <div data-tone={SEVERITY_TONES[severity]} className={classes.line}>
      <Icon size="1.1em" role="img" aria-label={severity} />
      <div>{children}</div>
    </div>
  );
}
