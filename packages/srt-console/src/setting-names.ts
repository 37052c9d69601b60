import { capitalised } from "@patchbay/wording";
import { words } from "./format.ts";

/** What the forms call the settings whose keys do not speak for themselves. */
const NAMES: Record<string, string> = {
  allowed_list: "Allowed addresses",
  auto_reconnect: "Dial again when the connection ends",
  backup_cooldown_ms: "Pause between switches (ms)",
  backup_merge_window_ms: "Merge window (ms)",
  backup_mode: "Failover",
  backup_primary_stable_ms: "Return once stable for (ms)",
  backup_switch_after_ms: "Switch after (ms)",
  bind_address_option: "Local address",
  client: "Granted to",
  denied_list: "Denied addresses",
  duration_s: "For",
  expires_at: "Expires",
  inputbw: "Input rate, bytes/s",
  interface_sys_name: "Interface",
  ip: "Address",
  iptos: "IP TOS byte",
  ipttl: "IP TTL",
  keep_days: "Delete after (days)",
  keep_listening: "Keep listening after the peer leaves",
  latency: "Latency (ms)",
  limit_access: "Apply the allowed and denied addresses",
  link_hours: "A link lasts (hours)",
  localaddress: "Local address",
  localport: "Local port",
  location: "URL with stream key",
  lossmaxttl: "Reorder tolerance, packets",
  max_gb: "Delete the oldest above (GB)",
  max_receivers: "Most receivers at once",
  maxbw: "Bandwidth limit, bytes/s",
  mss: "Largest IP packet, bytes",
  multicast_iface: "Multicast interface",
  oheadbw: "Overhead above the input rate, %",
  packetfilter: "FEC",
  path: "Path with stream key",
  payloadsize: "Media in a packet, bytes",
  pbkeylen: "Key length",
  peerlatency: "Peer's receive latency, ms",
  poll_timeout: "Dial timeout (ms)",
  rcvlatency: "Receive latency, ms",
  schema: "Type",
  segment_s: "Length of a file (s)",
  splice: "At a switch to another encoder",
  streamid: "Stream id",
  sys_name: "Interface",
  tos: "IP TOS byte",
  ttl: "TTL",
  via: "As part of",
  watch_picture: "Watch the picture",
};

export const isSetting = (key: string) => Object.hasOwn(NAMES, key);

export const settingName = (key: string): string =>
  isSetting(key) ? (NAMES[key] as string) : capitalised(words(key.replace(/_(ms|s)$/, " ($1)")));

export const FAILOVER_NAMES: Record<string, string> = {
  passive: "Automatic",
  active: "With return",
  merge: "Merged",
  disabled: "By hand",
};

export const SPLICE_NAMES: Record<string, string> = {
  auto: "Keep the same PIDs and clock",
  off: "Send the new source untouched",
};

export const SLATE_NAMES: Record<string, string> = {
  off: "Nothing",
  bars: "Bars",
  black: "Black",
  image: "A still",
};
