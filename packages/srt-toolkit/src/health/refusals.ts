import type { Refusal } from "@patchbay/srt-engine";

/** Each reason for which a listener turns a caller away, in plain words, with what to do about it. */
export const REFUSAL_REASONS: Record<Refusal["reason"], { why: string; fix: string }> = {
  wrong_passphrase: {
    why: "wrong passphrase",
    fix: "Enter the same passphrase on both ends. The connect info can reveal this one (get_connect_info).",
  },
  encryption_mismatch: {
    why: "only one end has a passphrase",
    fix: "Set the same passphrase on both ends, or on neither.",
  },
  wrong_stream_id: {
    why: "wrong stream id",
    fix: "Give the caller this endpoint's stream id, or clear streamid to admit any.",
  },
  denied_list: {
    why: "its address is on the denied list",
    fix: "If it should get in, take its address off denied_list.",
  },
  not_in_allowed_list: {
    why: "its address is not on the allowed list",
    fix: "If it should get in, add its address to allowed_list.",
  },
  source_busy: {
    why: "another sender is already delivering",
    fix: "Give each encoder a source of its own; the second one then serves as a backup.",
  },
  too_many_receivers: {
    why: "the listener is full",
    fix: "Add another listener destination, or end a connection (disconnect_caller).",
  },
};
