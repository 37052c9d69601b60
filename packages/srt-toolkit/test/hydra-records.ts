const unset = (names, prefix = "") =>
  Object.fromEntries(names.split(/\s+/).map((name) => [prefix + name, null]));

/** The fields of an endpoint in HydraSRT's route export. */
const EXPORTED = {
  enabled: true,
  multicast: false,
  allowed_list: [],
  denied_list: [],
  limit_access: false,
  ...unset(`name mode interface_sys_name localaddress localport address port host latency authentication streamid
    passphrase pbkeylen poll_timeout auto_reconnect keep_listening multicast_iface bind_address_option path location
    program_number`),
  ...unset(
    `source_name source_address selection_mode observed_address_snapshot observed_name_snapshot selection_observed_at
    receiver_name media_policy bandwidth color_format timestamp_mode connect_timeout_ms receive_timeout_ms
    track_discovery_timeout_ms max_queue_length sender_name`,
    "ndi_",
  ),
};

const ID = "0c0ffee0-0000-4000-8000-000000000001";
const TIMES = { created_at: "2026-03-01T10:00:00.000000Z", updated_at: "2026-03-02T10:00:00.000000Z" };

/** What its tools add. */
const LISTED = {
  ...{ id: ID, route_id: ID, lock_version: 3, position: 0, status: "stopped", ...TIMES },
  ...unset("url format_id quality_policy live_mode media_info info_updated_at end_action", "youtube_"),
};

/** What its form saves unless told otherwise. */
const SOURCE = {
  name: "Primary",
  schema: "SRT",
  mode: "listener",
  auto_reconnect: true,
  keep_listening: false,
};
const DESTINATION = {
  name: "Destination 1",
  schema: "UDP",
  mode: "caller",
  auto_reconnect: true,
  host: "127.0.0.1",
};

export const exportedSource = (fields) => ({ ...EXPORTED, ...SOURCE, position: 0, ...fields });
export const exportedDestination = (fields) => ({
  ...EXPORTED,
  ...unset("alias node"),
  ...DESTINATION,
  ...fields,
});
export const listedSource = (fields) =>
  exportedSource({ ...LISTED, ...unset("last_probe_at last_failure_at"), ...fields });
export const listedDestination = (fields) =>
  exportedDestination({ ...LISTED, ...unset("started_at stopped_at"), ...fields });

export const exportedRoute = (fields) => ({
  ...{
    name: "Studio",
    alias: null,
    enabled: true,
    node: "self",
    gstDebug: null,
    tags: [],
    backup_mode: "passive",
  },
  ...{ backup_switch_after_ms: 3000, backup_cooldown_ms: 10_000 },
  ...{ backup_primary_stable_ms: 15_000, backup_probe_interval_ms: 5000 },
  ...fields,
});

export const listedRoute = (fields) =>
  exportedRoute({
    ...{ id: ID, status: "started", schema_status: "processing", active_source_id: ID, ...TIMES },
    ...unset("last_switch_reason last_switch_at source started_at stopped_at"),
    ...fields,
  });

export const hydraExport = (routes) => ({ backup_version: "1.0", product_version: "0.6.0", routes });
