import type { Direction } from "@patchbay/srt-control";
import { type RawRecord, without } from "../define/raw-input.ts";
import { asItRan } from "./as-it-ran.ts";

const FOREIGN_FIELD = /^(ndi_|youtube_|streamid_match_mode$|max_callers$)/;

/** Read by the rules of `asItRan`, since HydraSRT stores them whether or not they apply. */
const CONNECTION_FIELDS =
  `mode interface_sys_name localaddress localport address port host latency authentication streamid passphrase
  pbkeylen poll_timeout auto_reconnect keep_listening multicast multicast_iface bind_address_option path location
  allowed_list denied_list limit_access`.split(/\s+/);

/** A record is tidied before its schema is checked, and `options` is the one field in which notes pass that check. */
const NOTES = "notes_on_moving";

/** Marks a record from an export that is older than these fields. */
export const HYDRA_MARK = { ndi_source_name: null };

/** Whether HydraSRT wrote this record. Ours have `state`, and one that was typed has none of these fields. */
export function isMoved(record: RawRecord, { isUpdate = false } = {}): boolean {
  if ("state" in record || record.options || record.url) return false;
  const isOlder = !isUpdate && ["route_id", "lock_version", "created_at"].every((name) => record[name]);
  return isOlder || Object.keys(record).some((name) => /^(ndi|youtube)_/.test(name));
}

/** Makes a record of HydraSRT's do here what it did there. Any other only loses HydraSRT's unused fields. */
export function fromHydra(given: RawRecord, direction?: Direction, isUpdate = false): RawRecord {
  const reading = direction && isMoved(given, { isUpdate }) ? asItRan(given, direction) : undefined;
  const isUnused = (name: string) => FOREIGN_FIELD.test(name) && (reading || given[name] === null);
  const record = without(given, Object.keys(given).filter(isUnused));
  if (!reading) return record;

  const label = `${direction} ${record.name ? JSON.stringify(record.name) : `(${record.schema})`}`;
  const notes = reading.notes.flatMap((note) => (note ? [`From HydraSRT, ${label}: ${note}`] : []));
  const idle = direction === "source" ? ["alias", "node"] : ["position", "program_number"];
  return {
    ...without(record, [...CONNECTION_FIELDS, ...idle]),
    ...Object.fromEntries(Object.entries(reading.fields).filter(([, value]) => (value ?? null) !== null)),
    ...(notes.length > 0 && { options: { [NOTES]: notes } }),
  };
}

/** Parts an endpoint's options from the notes that `fromHydra` left among them. */
export function movingNotes(given: RawRecord | null | undefined): { options: RawRecord; notes: string[] } {
  const { [NOTES]: notes = [], ...options } = given ?? {};
  return { options, notes: [notes].flat().map(String) };
}
