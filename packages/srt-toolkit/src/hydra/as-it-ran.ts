import type { Direction } from "@patchbay/srt-control";
import { isMulticast } from "@patchbay/srt-engine";
import type { RawRecord } from "../define/raw-input.ts";

/** The fields that took effect in HydraSRT, and what is worth telling about the rest. */
interface Reading {
  fields: RawRecord;
  notes: (string | false)[];
}

const LEAST_LATENCY_MS = 20;
const DEFAULT_BIND =
  "it names no address to listen on, so it takes the gateway's --media-bind, which by default other machines cannot reach.";

const pick = (record: RawRecord, ...names: string[]): RawRecord =>
  Object.fromEntries(names.map((name) => [name, record[name]]));

/** The first of some synonyms that is set, under its own name. A form leaves stale values in the others. */
const firstOf = (record: RawRecord, ...names: string[]): RawRecord =>
  pick(record, ...names.filter((name) => record[name]).slice(0, 1));

function srtListener(record: RawRecord, direction: Direction): Reading {
  const localaddress = record.localaddress ?? record.bind_address_option;
  const isSource = direction === "source";
  // Only the versions that have this field check a listener's stream id.
  const isChecked = isSource && "streamid_match_mode" in record && Boolean(record.streamid);
  return {
    fields: {
      localaddress,
      ...(isChecked && pick(record, "streamid")),
      ...firstOf(record, "localport", "port"),
      ...(isSource && pick(record, "limit_access", "allowed_list", "denied_list")),
    },
    notes: [
      !localaddress && !record.interface_sys_name && DEFAULT_BIND,
      record.keep_listening === false &&
        "keep_listening: false was dropped. HydraSRT listened again by restarting the route; here it just goes on listening.",
      isChecked &&
        (record.streamid_match_mode ?? "exact") !== "exact" &&
        "callers must now send exactly its streamid, since streamid_match_mode is not supported.",
      Boolean(record.max_callers) && "max_callers was dropped. A source takes one sender at a time.",
      Boolean(record.streamid && !isChecked) &&
        "its streamid was dropped, since HydraSRT did not check it. Set it again to admit only callers that send it.",
      !isSource &&
        record.limit_access === true &&
        "its access lists were dropped, since HydraSRT applied none to a destination. Set them again to have them applied.",
    ],
  };
}

function srtDialler(record: RawRecord): Reading {
  const peer = firstOf(record, "address", "host");
  const isLocalUnused = Object.keys(peer).length > 0 && record.bind_address_option;
  return {
    fields: {
      ...peer,
      ...pick(record, "port", "localport", "bind_address_option", "streamid"),
      ...(!isLocalUnused && pick(record, "localaddress")),
    },
    notes: [
      record.auto_reconnect === false &&
        "auto_reconnect: false was dropped. HydraSRT dialled again by restarting the route; here it just dials again.",
    ],
  };
}

function srt(record: RawRecord, direction: Direction): Reading {
  const { mode, latency, passphrase } = record;
  const own = mode === "listener" ? srtListener(record, direction) : srtDialler(record);
  const isTooLow = typeof latency === "number" && latency < LEAST_LATENCY_MS;
  const isDialledBackup = direction === "source" && mode !== "listener" && Number(record.position) > 0;
  return {
    fields: {
      ...pick(record, "mode", "interface_sys_name", "passphrase"),
      ...(Boolean(passphrase) && pick(record, "pbkeylen")),
      ...own.fields,
      latency: isTooLow ? LEAST_LATENCY_MS : latency,
    },
    notes: [
      ...own.notes,
      isTooLow && `its latency was raised to ${LEAST_LATENCY_MS} ms, the least here.`,
      Number(record.poll_timeout) > 0 && "its poll_timeout was dropped, since here it limits a dial instead.",
      record.authentication === true &&
        !passphrase &&
        "it has authentication on and no passphrase, so it is not encrypted, and was not in HydraSRT.",
      isDialledBackup && "a backup stays connected here, so its sender sends all the time.",
    ],
  };
}

function udpSource(record: RawRecord): Reading {
  const { address, host, localaddress, interface_sys_name: sysName } = record;
  const isGroup = isMulticast(String(address ?? host ?? localaddress));
  const isOverruled = Boolean(sysName && (address ?? host)) && !isGroup;
  return {
    fields: {
      ...firstOf(record, "address", "host", "localaddress"),
      ...firstOf(record, "port", "localport"),
      ...(!isOverruled && firstOf(record, "interface_sys_name", ...(isGroup ? ["multicast_iface"] : []))),
    },
    notes: [
      !(address ?? host ?? localaddress ?? sysName) && DEFAULT_BIND,
      isOverruled && "its interface was dropped, since HydraSRT listened on its address instead.",
    ],
  };
}

function udpDestination(record: RawRecord): Reading {
  const isGroup = isMulticast(String(record.address ?? record.host));
  return {
    fields: {
      ...firstOf(record, "address", "host"),
      ...pick(record, "port"),
      ...firstOf(record, "interface_sys_name", ...(isGroup ? ["multicast_iface"] : [])),
      // Under this name it can never be taken for the peer.
      bind_address_option: record.bind_address_option ?? record.localaddress,
    },
    notes: [],
  };
}

function rtmp(record: RawRecord, direction: Direction): Reading {
  if (direction === "destination") return { fields: pick(record, "location"), notes: [] };
  const note = "the RTMP port opens on the gateway's --media-bind, and players cannot read from it.";
  return { fields: pick(record, "path"), notes: [note] };
}

/** What HydraSRT made of an endpoint's connection fields. Undefined for a schema that it lacks. */
export function asItRan(record: RawRecord, direction: Direction): Reading | undefined {
  const isSource = direction === "source";
  switch (String(record.schema).trim().toUpperCase()) {
    case "SRT":
      return srt(record, direction);
    case "UDP":
      return isSource ? udpSource(record) : udpDestination(record);
    case "RTP":
      return isSource ? udpSource(record) : undefined;
    case "RTMP":
      return rtmp(record, direction);
    case "NDI":
    case "YOUTUBE":
      return { fields: {}, notes: [] };
    default:
      return undefined;
  }
}
