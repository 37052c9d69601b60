import { expect, test } from "vitest";
import { draftOf, NEW_ENDPOINT } from "./endpoint-draft.ts";
import { endpointPatch, newEndpointFields } from "./endpoint-patch.ts";

const UNSET = { enabled: true, limit_access: false, allowed_list: [], denied_list: [] };
const NO_ADDRESS = { address: null, host: null, port: null, localaddress: null, localport: null };

function patchOf(kind, record, edits) {
  const stored = draftOf(kind, { ...UNSET, ...record });
  return endpointPatch(kind, stored, { ...stored, ...edits });
}

test("an untouched form sends nothing", () => {
  const listener = { schema: "SRT", mode: "listener", host: "0.0.0.0", port: 9000, passphrase: "[REDACTED]" };
  expect(patchOf("source", listener, {})).toEqual({});
});

test.each([
  [
    "a listener's, stored under its synonyms",
    { schema: "SRT", mode: "listener", address: "0.0.0.0", port: 9000 },
    { localaddress: "" },
    { localport: "9000" },
  ],
  [
    "a caller's, whose local fields name the peer",
    { schema: "SRT", mode: "caller", localaddress: "10.0.0.1", localport: 9000 },
    { address: "10.0.0.2" },
    { address: "10.0.0.2", port: "9000" },
  ],
  [
    "a caller's, with a local end",
    {
      schema: "SRT",
      mode: "caller",
      host: "far.example",
      port: 9000,
      bind_address_option: "10.0.0.1",
      localport: 7,
    },
    { port: "9001" },
    { address: "far.example", port: "9001", localaddress: "10.0.0.1", localport: "7" },
  ],
  [
    "a multicast receiver's, with the address that joins",
    { schema: "UDP", address: "239.1.1.1", localaddress: "10.0.0.1", port: 5000, localport: 5000 },
    { port: "5002" },
    { address: "239.1.1.1", localaddress: "10.0.0.1", port: "5002" },
  ],
])("an edit leaves no part of the old address: %s", (_name, record, edits, expected) => {
  expect(patchOf("source", record, edits)).toEqual({ ...NO_ADDRESS, bind_address_option: null, ...expected });
});

test("what was typed for another type of endpoint is not sent", () => {
  const draft = { ...NEW_ENDPOINT, type: "udp", address: "10.0.0.5", port: "5000", latency: "200" };
  const fields = { enabled: true, schema: "UDP", address: "10.0.0.5", port: "5000" };
  expect(newEndpointFields("destination", draft)).toEqual(fields);
  const url = "udp://10.0.0.6:5000";
  expect(newEndpointFields("destination", { ...draft, byUrl: true, url })).toEqual({ enabled: true, url });
});
