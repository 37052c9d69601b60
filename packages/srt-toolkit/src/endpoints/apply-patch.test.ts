import { expect, test } from "vitest";
import { caller, listener, udp } from "../../test/toolkit.ts";
import { applyPatch } from "./apply-patch.ts";

const SECRET = "0123456789";
const create = (patch, kind = "source") => applyPatch(kind, {}, patch);
const update = (stored, patch) => applyPatch("source", stored, patch);

test("tidies addresses and lists, but never a secret", () => {
  const typed = { localaddress: " [::1] ", passphrase: ` ${SECRET} `, streamid: " Cam 1 ", name: " Cam " };
  expect(
    create(listener(9000, { ...typed, allowed_list: [" 10.0.0.0/8", "10.0.0.0/8 ", "", "::1"] })),
  ).toEqual(
    listener(9000, { ...typed, localaddress: "::1", name: "Cam", allowed_list: ["10.0.0.0/8", "::1"] }),
  );
});

test.each([
  [{ mode: "listener", localport: 9000 }, "schema can't be blank"],
  [{ schema: "SRT", localport: 9000 }, "mode can't be blank"],
  [listener(undefined), "localport can't be blank"],
  [caller(9000, { address: "" }), "address can't be blank"],
  [caller(9000, { address: "0.0.0.0" }), "names no peer"],
  [caller(9000, { address: "10.0.0.5:9000" }), "give the port in its own field"],
  [caller(9000, { address: "srt://10.0.0.5:9000" }), "give a whole URL as url"],
  [caller(9000, { address: "192.168.001.010" }), "must be a host name"],
  [caller(9000, { address: "-i /etc/passwd" }), "must be a host name"],
  [caller(9000, { address: "239.1.1.1" }), "SRT cannot use a multicast address"],
  [caller(9000, { localaddress: "::1" }), "an IPv6 address cannot reach an IPv4 peer"],
  [listener(9000, { latency: 200_000 }), "microseconds of ffmpeg and OBS, give 200"],
  [listener(9000, { latency: 5 }), "at least 20"],
  [listener(9000, { passphrase: "short" }), "10 to 80 bytes"],
  [listener(9000, { passphrase: "é".repeat(41) }), "10 to 80 bytes"],
  [listener(9000, { passphrase: `${SECRET}\n` }), "no line break"],
  [listener(9000, { passphrase: "[REDACTED]" }), "none is stored to keep"],
  [listener(9000, { authentication: true }), "passphrase can't be blank"],
  [listener(9000, { pbkeylen: 32 }), "encrypts nothing without a passphrase"],
  [listener(9000, { streamid: "x".repeat(513) }), "at most 512"],
  [listener(9000, { denied_list: ["10.0.0.0/33"] }), "only IP addresses or CIDR ranges"],
  [udp(5000, { passphrase: SECRET }), "passphrase has no effect on a UDP or RTP source"],
  [udp(5000, { multicast: true }), "needs a multicast address"],
  [caller(9000, { limit_access: true }), "limit_access has no effect on an SRT caller"],
  [{ url: "srt://:9000", localport: 9001 }, "localport differs from the one in url"],
])("refuses %j", (patch, message) => {
  expect(() => create(patch)).toThrow(message);
});

test("takes the idle values that a form sends for every field", () => {
  const idle = {
    passphrase: "",
    pbkeylen: 0,
    authentication: false,
    auto_reconnect: true,
    allowed_list: [],
    latency: null,
  };
  expect(create(udp(5000, idle))).toMatchObject(udp(5000));
});

test("[REDACTED] keeps a secret, and null or nothing at all clears it", () => {
  const stored = listener(9000, { passphrase: SECRET, pbkeylen: 32 });
  expect(update(stored, { passphrase: "[REDACTED]", latency: 200 })).toEqual({ ...stored, latency: 200 });
  expect(update(stored, { passphrase: null })).toEqual(listener(9000));
  expect(update(stored, { passphrase: "" })).toEqual(listener(9000));
});

test("a url replaces the addresses and keeps the encryption", () => {
  const stored = listener(9000, { localaddress: "0.0.0.0", passphrase: SECRET });
  expect(
    update(stored, { ...stored, passphrase: "[REDACTED]", url: "srt://127.0.0.1:9001?mode=caller" }),
  ).toEqual(caller(9001, { passphrase: SECRET }));
});

test("a new schema drops the fields that it has no use for", () => {
  const stored = caller(9000, { latency: 200, streamid: "cam" });
  expect(applyPatch("destination", stored, { schema: "UDP" })).toEqual(udp(9000));
});

const OPEN_LISTENER = listener(9000, { localaddress: "0.0.0.0" });

test.each([
  [OPEN_LISTENER, { url: "srt://:9001" }, { ...OPEN_LISTENER, localport: 9001 }],
  [OPEN_LISTENER, { url: "srt://:9000", localaddress: "0.0.0.0" }, OPEN_LISTENER],
  [OPEN_LISTENER, { mode: "caller", address: "127.0.0.1", port: 9000 }, caller(9000)],
  [OPEN_LISTENER, { schema: "UDP" }, { schema: "UDP", localaddress: "0.0.0.0", localport: 9000 }],
  [caller(9000), { mode: "listener", localport: 9001 }, listener(9001)],
  [caller(9000), { mode: "listener", port: 9000 }, { schema: "SRT", mode: "listener", port: 9000 }],
  [caller(9000, { localport: 7000 }), { url: "srt://127.0.0.1:9001" }, caller(9001, { localport: 7000 })],
  [
    { ...listener(9000), mode: "caller", localaddress: "old.example" },
    { address: "127.0.0.1", port: 9001 },
    caller(9001),
  ],
])("%j keeps, after %j, only the addresses that mean what they meant", (stored, patch, expected) => {
  expect(update(stored, patch)).toEqual(expected);
});

test("an edit to either of two synonyms takes effect", () => {
  const stored = create(caller(9000, { host: "loses.example" }));
  expect(stored).toMatchObject({ address: "127.0.0.1", host: "127.0.0.1" });
  expect(update(stored, { host: "new.example" })).toMatchObject({
    address: "new.example",
    host: "new.example",
  });
  expect(update(listener(9000), { port: 9001 })).toMatchObject({ localport: 9001, port: 9001 });
});
