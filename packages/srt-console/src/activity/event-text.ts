import type { EventRow } from "@patchbay/srt-toolkit";
import type { NameOf } from "../endpoint-names.ts";
import { words } from "../format.ts";
import { plainWords } from "../plain-words.ts";

const STATUSES: Record<string, string> = { processing: "on air", reconnecting: "without signal" };
const REASONS: Record<string, string> = {
  manual: "by hand",
  zero_bitrate: "it went silent",
  reconnecting: "its link was lost",
  failed: "it failed",
  no_media: "it had no audio or video",
  missing_track: "it lost a track",
  damaged: "it kept losing packets",
  primary_recovered: "the primary is back",
};
const MESSAGES: Record<string, string> = {
  "Pipeline reconnecting": "The signal was lost",
  "Pipeline failed": "The route failed",
};

const statusWord = (status: string) => STATUSES[status] ?? status;

export function describeEvent(event: EventRow, nameOf: NameOf): string {
  const { message, old_status, new_status, to_source_id, reason } = event;
  const { cause } = JSON.parse(event.details_json);
  const parts = [
    MESSAGES[message] ?? message,
    new_status && ` from ${statusWord(old_status ?? "stopped")} to ${statusWord(new_status)}`,
    to_source_id && ` from "${nameOf(event.from_source_id)}" to "${nameOf(to_source_id)}"`,
    to_source_id && reason && ` (${REASONS[reason] ?? words(reason)})`,
    cause && cause !== message && `: ${cause}`,
  ];
  return plainWords(parts.filter(Boolean).join(""));
}
