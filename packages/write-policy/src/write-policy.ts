const POLICIES = ["warn", "require-allowlist", "permissive"] as const;
const WRITE_CAPABILITIES = ["writesFs", "network"] as const;

export type WriteToolPolicy = (typeof POLICIES)[number];

/** As much of a tool as the policy needs to know. */
export interface PolicyTool {
  name: string;
  capabilities?: { writesFs?: boolean; network?: boolean };
}

export interface WritePolicyOptions {
  /** Defaults to "warn". */
  policy?: WriteToolPolicy;
  /** Names of the writing tools that "require-allowlist" lets through. */
  allowlist?: readonly string[];
  logger: { warn(fields: object, message: string): void };
}

export interface WritePolicy {
  /** Whether the tool may be listed and called. */
  allows(tool: PolicyTool): boolean;
  /** Logs the tools that write under "warn", and those withheld under "require-allowlist", once each. */
  review(tools: Iterable<PolicyTool>): void;
}

/** Decides what happens to tools that declare `writesFs` or `network`. */
export function createWritePolicy({ policy = "warn", allowlist, logger }: WritePolicyOptions): WritePolicy {
  if (!POLICIES.includes(policy)) {
    throw new Error(`Unknown write policy "${policy}". Use one of: ${POLICIES.join(", ")}.`);
  }
  const allowed = new Set(allowlist);
  const reported = new Set<string>();

  function allows(tool: PolicyTool): boolean {
    return policy !== "require-allowlist" || allowed.has(tool.name) || writesOf(tool).length === 0;
  }

  function warningFor(tool: PolicyTool): string | undefined {
    const writes = writesOf(tool).join(" and ");
    if (!allows(tool)) {
      return `Tool "${tool.name}" declares ${writes} and is withheld. Add it to the allowlist to offer it.`;
    }
    if (policy === "warn" && writes) {
      return `Tool "${tool.name}" declares ${writes}. The policy "require-allowlist" would withhold it.`;
    }
    return undefined;
  }

  function review(tools: Iterable<PolicyTool>): void {
    for (const tool of tools) {
      const warning = warningFor(tool);
      if (!warning || reported.has(tool.name)) continue;
      reported.add(tool.name);
      logger.warn({ tool: tool.name, policy }, warning);
    }
  }

  return { allows, review };
}

function writesOf(tool: PolicyTool): string[] {
  return WRITE_CAPABILITIES.filter((capability) => tool.capabilities?.[capability]);
}
