import { type Caller, ToolError, type ToolOutcome, type ToolSource } from "@patchbay/tool-registry";

/** The code of a call that ended at a question, as between a cluster's nodes. Its message is the question. */
export const ASKS = "asks_the_user";

/** A call of `apply_routes` from the command line, as JSON. */
export interface Call {
  args: unknown;
  caller: Caller;
  /** The questions that the user has said yes to. Unset where the user has agreed to all. */
  agreed: string[] | undefined;
}

export function answerCall(
  tools: Pick<ToolSource, "invoke">,
  { args, caller, agreed }: Call,
): Promise<ToolOutcome> {
  async function confirm(question: string): Promise<boolean> {
    if (agreed?.includes(question)) return true;
    throw new ToolError(question, { code: ASKS });
  }
  return tools.invoke("apply_routes", args, { caller, ...(agreed && { confirm }) });
}
