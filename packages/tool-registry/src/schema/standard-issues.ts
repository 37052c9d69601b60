import type { StandardSchemaV1 } from "@standard-schema/spec";
import { type Issue, MOST_ISSUES } from "./issues.ts";

// Zod does not mark a message as the author's, so its own are known by how they start.
const ZOD_WORDING =
  /^(Invalid (input|option|string|number|key|discriminator|email address|URL|UUID|ISO|IPv[46])|Too (big|small):|Unrecognized key)/;

/**
 * The library says which fields are wrong, as its JSON Schema is only an approximation. That schema's issues,
 * `worded`, give the words, unless the author wrote some.
 */
export function issuesFromStandard(
  vendor: string,
  found: readonly StandardSchemaV1.Issue[],
  worded: Issue[],
): Issue[] {
  const issues = found.slice(0, MOST_ISSUES).flatMap((issue) => {
    const own = toIssue(issue);
    const code = "code" in issue ? issue.code : undefined;
    if (code === "custom" || (vendor === "zod" && !ZOD_WORDING.test(issue.message))) return own;
    const inside = worded.filter(({ path }) => own.path.every((step, index) => step === path[index]));
    const matches = inside.filter(({ path, kind }) =>
      code === "unrecognized_keys"
        ? kind === "unknown_key"
        : code === "invalid_union" || path.length === own.path.length,
    );
    return matches.length > 0 ? matches : own;
  });
  return [...new Set(issues)].slice(0, MOST_ISSUES);
}

function toIssue({ path = [], message }: StandardSchemaV1.Issue): Issue {
  const keys = path.map((step) => (typeof step === "object" ? step.key : step));
  return { path: keys.map((key) => (typeof key === "number" ? key : String(key))), kind: "value", message };
}
