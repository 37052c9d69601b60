import { agreeingTo } from "@patchbay/srt-toolkit/tools";
import type { Caller, ToolOutcome, ToolSource } from "@patchbay/tool-registry";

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
  return tools.invoke("apply_routes", args, { caller, ...agreeingTo(agreed) });
}
