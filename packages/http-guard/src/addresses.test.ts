import { expect, test } from "vitest";
import { isLoopback, isWildcard } from "./index.ts";

const kindOf = (host) => ({ loopback: isLoopback(host), wildcard: isWildcard(host) });

test.each([
  ...["127.0.0.1", "127.8.9.10", "127.1", "2130706433", "0x7f000001", "0177.0.0.1", " 127.0.0.1 "],
  ...["localhost", "LOCALHOST", "localhost.", "app.localhost", "ip6-localhost", "localhost.localdomain"],
  ...["::1", "[::1]", "0:0:0:0:0:0:0:1", "::0001", "::1%lo", "::ffff:127.0.0.1", "[::FFFF:7f00:1]"],
])("%j is loopback", (host) => {
  expect(kindOf(host)).toEqual({ loopback: true, wildcard: false });
});

test.each([
  "0.0.0.0",
  "0",
  "0.0",
  "0x0",
  "000.0.0.0",
  "",
  "::",
  "[::]",
  "::0",
  "0:0:0:0:0:0:0:0",
  "::ffff:0.0.0.0",
])("%j is the wildcard address", (host) => {
  expect(kindOf(host)).toEqual({ loopback: false, wildcard: true });
});

test.each([
  ...["192.0.2.1", "128.0.0.1", "2001:db8::1", "::2", "::ffff:192.0.2.1", "box.example.com"],
  ...["127.0.0.1.example.com", "localhost.example.com", "notlocalhost", "localhost@example.com"],
  ...["example.com@localhost", "example.com/.localhost", "example.com#.localhost", "localhost:99999"],
])("%j is neither", (host) => {
  expect(kindOf(host)).toEqual({ loopback: false, wildcard: false });
});
