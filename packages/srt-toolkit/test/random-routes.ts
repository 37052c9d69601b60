import fc from "fast-check";

/** Text that YAML, a shell or a reference could take for something else. */
const TRICKY = [
  "no",
  "off",
  "0123",
  "1e3",
  "null",
  "~",
  "a: b",
  "a #b",
  "#!::r=a,m=publish",
  "*a",
  "&a",
  "[a]",
  "'",
  '"',
  "\\n",
  "$&",
  "Zürich",
  "東京",
  "- a",
  "18:00",
  "%41",
];

const tricky = fc.constantFrom(...TRICKY);
const int = (min, max) => fc.integer({ min, max });
const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const all = (...parts) => fc.tuple(...parts).map((records) => Object.assign({}, ...records));
const one = (...records) => fc.constantFrom(...records).map((record) => structuredClone(record));
/** Every secret ends so, for a test to look for. */
export const SECRET_MARK = "zz-secret-zz";
const secret = tricky.map((text) => text + SECRET_MARK);
/** `numbered` puts a number of its own in place of each. */
const N = "NUMBER";

const srt = all(
  one({ schema: "SRT" }),
  some({
    latency: int(20, 8000),
    streamid: secret,
    auto_reconnect: fc.boolean(),
    keep_listening: fc.boolean(),
    options: some({ packetfilter: one("fec,cols:10,rows:5"), mss: int(1400, 1500), ipttl: int(1, 255) }),
  }),
  fc.oneof(
    one({}, { authentication: false, pbkeylen: 0 }),
    all(
      fc.record({ passphrase: secret }),
      some({ pbkeylen: fc.constantFrom(16, 24, 32), authentication: fc.boolean() }),
    ),
  ),
);
const listener = all(
  srt,
  one({ mode: "listener", localport: N }, { mode: "listener", address: "127.0.0.1", port: N }),
  one({}, { interface_sys_name: "lo" }),
  some({
    allowed_list: one([], ["10.0.0.0/8", "::1"]),
    denied_list: one(["10.0.0.1"]),
    limit_access: fc.boolean(),
  }),
);
const peer = one(
  { address: "127.0.0.1", port: N },
  { host: "::1", port: N },
  { localaddress: "127.0.0.1", localport: N },
);
const dialler = all(
  srt,
  peer,
  one(
    { mode: "caller" },
    { mode: "rendezvous", address: "127.0.0.1", host: "127.0.0.1", port: N, localport: N },
  ),
  some({ poll_timeout: int(100, 60_000) }),
);
const datagrams = one({ schema: "UDP" }, { schema: "RTP" });
const location = one(
  { schema: "RTMP", location: `rtmp://127.0.0.1/live/${N}${SECRET_MARK}` },
  { schema: "RTMP", location: `rtmps://127.0.0.1:1443/a/b/${N}${SECRET_MARK}?token=$&#1` },
);
const label = some({ name: fc.oneof(tricky, one("Main", "main")), enabled: fc.boolean() });

const source = all(
  label,
  some({ program_number: int(1, 9) }),
  fc.oneof(
    listener,
    dialler,
    location,
    one(
      { schema: "RTMP", path: `/live/${N}${SECRET_MARK}` },
      { schema: "RTMP", path: `/${N}${SECRET_MARK}` },
    ),
    all(
      datagrams,
      one(
        { localport: N },
        {
          address: "239.1.1.1",
          port: N,
          multicast: true,
          multicast_iface: "lo",
          options: { sources: "127.0.0.1" },
        },
      ),
    ),
  ),
);
const destination = all(
  label,
  some({ alias: tricky, node: tricky }),
  fc.oneof(
    all(listener, some({ options: some({ max_receivers: int(1, 9) }) })),
    dialler,
    location,
    all(
      datagrams,
      peer,
      some({ ttl: int(1, 255), bind_address_option: one("0.0.0.0"), options: some({ tos: int(0, 255) }) }),
    ),
    all(
      one({ schema: "FILE" }),
      some({ options: some({ keep_days: int(1, 30), max_gb: fc.constantFrom(1, 2.5) }) }),
    ),
    all(one({ schema: "HLS" }), some({ options: some({ link_hours: int(1, 24) }) })),
  ),
);

export const ROUTE_SETTINGS = {
  enabled: fc.boolean(),
  protected: fc.boolean(),
  backup_mode: one("active", "passive", "disabled", "merge"),
  backup_switch_after_ms: int(0, 5000),
  backup_cooldown_ms: int(0, 5000),
  backup_primary_stable_ms: int(0, 5000),
  backup_merge_window_ms: one(100, 200),
  backup_probe_interval_ms: int(0, 5000),
  splice: one("auto", "off"),
  slate: one("off", "bars", "black"),
  watch_picture: fc.boolean(),
  gstDebug: tricky,
  alias: tricky,
  node: tricky,
  nodes: one([], ["b", "a"]),
  tags: fc.uniqueArray(tricky, { maxLength: 3 }),
  schedule: one(
    { time_zone: "Europe/London", windows: [{ start: "2090-03-01 18:00", stop: "2090-03-01 22:00" }] },
    {
      time_zone: "UTC",
      windows: [{ start: "10pm", stop: "02:00", days: "mon-fri", from: "2090-01-01", until: "2090-06-30" }],
    },
  ),
};

const route = all(
  some(ROUTE_SETTINGS),
  fc.record({
    sources: fc.array(source, { maxLength: 3 }),
    destinations: fc.uniqueArray(destination, {
      maxLength: 4,
      selector: (one) => /FILE|HLS/.exec(one.schema)?.[0] ?? one,
    }),
  }),
);

/** Routes of every kind and setting, which do not get in each other's way. None is meant to be started. */
export function randomRoutes(seed, count) {
  let port = 20_000;
  const numbered = (_, value) => (value === N ? port++ : (value?.replace?.(N, port++) ?? value));
  return fc.sample(route, { seed, numRuns: count }).map((fields, index) => {
    const round = Math.floor(index / TRICKY.length);
    return {
      name: `${TRICKY[index % TRICKY.length]}${round || ""}`,
      ...JSON.parse(JSON.stringify(fields), numbered),
    };
  });
}
