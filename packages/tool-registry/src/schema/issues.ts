/** One fault in a value. The message leaves out the field's name, as in "must be at most 65535". */
export interface Issue {
  path: (string | number)[];
  kind: "required" | "type" | "unknown_key" | "value";
  message: string;
}

/** More would flood a model's context without helping it. */
export const MOST_ISSUES = 20;
const LONGEST_KEY = 80;

/** Puts issues into one line, such as `source.port must be at most 65535; name is required`. */
export function describeIssues(issues: readonly Issue[]): string {
  const told = issues.map(({ path, message }) => `${describePath(path)} ${message}`).join("; ");
  return issues.length < MOST_ISSUES ? told : `${told}; there may be more`;
}

function describePath(path: Issue["path"]): string {
  const steps = path.map((step) =>
    typeof step === "number" ? `[${step}]` : `.${step.slice(0, LONGEST_KEY)}`,
  );
  return steps.join("").replace(/^\./, "") || "the value";
}
