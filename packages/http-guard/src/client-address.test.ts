import { expect, test } from "vitest";
import { clientAddress } from "./index.ts";

const behindProxies = clientAddress(["localhost, 10.0.0.0/24", "[fd00::]/64"]);

test.each([
  ["a stranger's header", "203.0.113.9", "198.51.100.1", "203.0.113.9"],
  ["a proxy's header", "10.0.0.7", "198.51.100.1", "198.51.100.1"],
  ["what the client wrote before it", "10.0.0.7", "10.0.0.8, 192.0.2.1, 198.51.100.1", "198.51.100.1"],
  ["two proxies", "::1", "192.0.2.1,198.51.100.1 , 10.0.0.7", "198.51.100.1"],
  ["a proxy on a socket for both families", "::ffff:127.0.0.1", "::FFFF:198.51.100.1", "198.51.100.1"],
  ["a port", "10.0.0.7", "198.51.100.1:50123", "198.51.100.1"],
  ["IPv6 with a port", "fd00::7", "[2001:DB8:0::1]:50123", "2001:db8::1"],
  ["no header", "10.0.0.7", undefined, "10.0.0.7"],
  ["text that is no address", "10.0.0.7", "192.0.2.1, unknown", "10.0.0.7"],
  ["a connection that has closed", undefined, "192.0.2.1", undefined],
])("%s", (_, peer, header, client) => {
  expect(behindProxies(peer, header)).toBe(client);
});

test("with no trusted proxy, not even loopback is believed", () => {
  expect(clientAddress()("127.0.0.1", "192.0.2.1")).toBe("127.0.0.1");
});

test.each(["proxy.example", "true", "10.0.0.1:443", "10.0.0.0/33", "10.0.0.0/", "0.0.0.0/0", "::/0"])(
  "the proxy %s is refused by name",
  (entry) => expect(() => clientAddress([entry])).toThrow(`"${entry}"`),
);
