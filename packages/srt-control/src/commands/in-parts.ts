import type { Command, Draft, Edit } from "./command.ts";

/** Makes one change of the edits that other commands made to a draft. Each one's audit row says where it came from. */
export function inParts(
  action: string,
  edit: (draft: Draft) => { parts: Edit[]; isWrong?: boolean },
): Command {
  return (draft) => {
    const { parts, isWrong } = edit(draft);
    return {
      action,
      isWrong,
      parts: parts.map((part) => ({ ...part, details: { ...part.details, via: action } })),
    };
  };
}
