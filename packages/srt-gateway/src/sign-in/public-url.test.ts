import { expect, test } from "vitest";
import { clientUrl } from "../http/urls.ts";
import { publicUrlOf } from "./public-url.ts";

const publicUrl = (host, ...allowedHosts) =>
  publicUrlOf({ host, allowedHosts, url: clientUrl(host, 4000, allowedHosts) });

test.each([
  ["127.0.0.1", "", "http://127.0.0.1:4000"],
  ["0.0.0.0", "localhost", "http://localhost:4000"],
  ["127.0.0.1", "localhost, GW.example.com", "https://gw.example.com"],
  ["127.0.0.1", "gw.example.com:8443", "https://gw.example.com:8443"],
  ["0.0.0.0", "10.0.0.5, HTTPS://gw.example.com:443/mcp/", "https://gw.example.com"],
])("on %s with the names %j, the issuer is %s", (host, names, issuer) => {
  expect(publicUrl(host, names).issuer).toBe(issuer);
});

test("plain HTTP across a network is refused, with the fix", () => {
  expect(() => publicUrl("0.0.0.0", "gw.example.com")).toThrow("--allowed-hosts https://");
  expect(() => publicUrl("127.0.0.1", "http://gw.example.com")).toThrow("needs HTTPS");
});

test("a Host header chooses only among the given URLs, and a resource must be one of them", () => {
  const { originFor, isResource } = publicUrl("0.0.0.0", "https://a.test,https://b.test,lan.test");
  expect(originFor("b.test")).toBe("https://b.test");
  for (const host of ["b.test:444", "lan.test", "127.0.0.1:4000", "other.test", undefined])
    expect(originFor(host)).toBe("https://a.test");

  const own = ["https://a.test", "https://A.test:443/", "https://b.test/mcp/?toolsets=all"];
  const foreign = ["http://a.test/mcp", "https://a.test/api", "https://a.test.other.test/mcp", "mcp"];
  expect([...own, ...foreign].filter(isResource)).toEqual(own);
  expect(publicUrl("127.0.0.1").originFor("localhost:4000")).toBe("http://localhost:4000");
});
