import type { Applied } from "@patchbay/srt-control";

export const pendingNotes = ({ pending }: Pick<Applied, "pending">): string[] =>
  pending.length > 0 ? [...pending, "The change is saved, and the gateway keeps trying."] : [];
