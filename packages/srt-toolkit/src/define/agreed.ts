import { type InvokeOptions, ToolError } from "@patchbay/tool-registry";

/** The code of a call from another process that ended at a question. Its message is the question. */
export const ASKS = "asks_the_user";

/** Says yes to the questions that the user has agreed to, and ends the call at any other. With no list, nobody is asked. */
export function agreeingTo(agreed: string[] | undefined): Pick<InvokeOptions, "confirm"> {
  if (!agreed) return {};
  return {
    async confirm(question) {
      if (agreed.includes(question)) return true;
      throw new ToolError(question, { code: ASKS });
    },
  };
}
