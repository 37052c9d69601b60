import { Hono } from "hono";
import { describe, expect, test } from "vitest";
import { hostGuard } from "./index.ts";

function guarded(options) {
  const app = new Hono().use(hostGuard({ host: "127.0.0.1", ...options })).get("/", (c) => c.text("in"));
  return (host, origin?) => app.request("/", { headers: { host, ...(origin !== undefined && { origin }) } });
}

const statusOf = async (options, host, origin?) => (await guarded(options)(host, origin)).status;

describe("Host", () => {
  test.each([
    ["loopback", {}, "localhost:8808"],
    ["IPv6 loopback", {}, "[::1]:8808"],
    ["a Docker port map", { host: "0.0.0.0", allowedHosts: ["box"] }, "localhost:18808"],
    ["a Docker port map, from outside", { host: "0.0.0.0", allowedHosts: ["box"] }, "box:18808"],
    ["Tailscale Serve in front of loopback", { allowedHosts: ["box.example.ts.net"] }, "box.example.ts.net"],
    ["nginx, which drops the port", { allowedHosts: ["gw.example.com"] }, "gw.example.com"],
    ["a default port that the client left out", { allowedHosts: ["gw.example.com:443"] }, "gw.example.com"],
    ["the bound address", { host: "192.0.2.1", allowedHosts: ["box"] }, "192.0.2.1:8808"],
    ["a pasted URL", { allowedHosts: ["https://GW.example.com:8443/mcp"] }, "gw.example.com:8443"],
    ["a list with spaces", { allowedHosts: [" a.example , b.example "] }, "B.example.:1"],
    ["another spelling of IPv6", { allowedHosts: ["2001:db8:0:0::1"] }, "[2001:DB8::1]:80"],
    ["an international name", { allowedHosts: ["bücher.example"] }, "xn--bcher-kva.example"],
    ["anything on a trusted network", { allowInsecure: true }, "whatever.example"],
  ])("admits %s", async (_, options, host) => {
    expect(await statusOf(options, host)).toBe(200);
  });

  test.each([
    ...["other.example", "box:8809", "box", "sub.box:8808", "box.other.example:8808", "0.0.0.0:8808"],
    ...["localhost.other.example", "other.example@localhost", "localhost, other.example", ""],
  ])("refuses %j, naming the flag", async (host) => {
    const response = await guarded({ host: "0.0.0.0", allowedHosts: ["box:8808"] })(host);
    expect(response.status).toBe(403);
    expect((await response.json()).error).toMatch(/^Host .* --allowed-hosts/);
  });
});

describe("Origin", () => {
  test.each([
    ["the server's own page", {}, "127.0.0.1:4000", "http://127.0.0.1:4000"],
    ["a local tool's page", {}, "127.0.0.1:4000", "http://localhost:6274"],
    ["nginx that drops the port", { allowedHosts: ["gw.example"] }, "gw.example", "https://gw.example:8443"],
    ["nginx that rewrites Host", { allowedHosts: ["gw.example"] }, "127.0.0.1:4000", "https://gw.example"],
    ["a listed origin", { allowedOrigins: ["https://App.example/"] }, "localhost", "https://app.example"],
    ["an extension", { allowedOrigins: ["chrome-extension://abc"] }, "localhost", "chrome-extension://abc"],
    ["its own address, when trusted", { allowInsecure: true }, "192.0.2.1:80", "http://192.0.2.1:80"],
  ])("admits %s", async (_, options, host, origin) => {
    expect(await statusOf(options, host, origin)).toBe(200);
  });

  test.each([
    ["another site", {}, "localhost", "https://other.example"],
    ["a sandboxed page", {}, "localhost", "null"],
    ["an empty header", {}, "localhost", ""],
    ["another scheme", { allowedOrigins: ["https://app.example"] }, "localhost", "http://app.example"],
    ["a page on the visitor's own machine", { allowedHosts: ["gw"] }, "gw", "http://localhost:3000"],
    ["another site, when trusted", { allowInsecure: true }, "box", "https://other.example"],
    ["rebinding, when trusted", { allowInsecure: true }, "other.example:80", "http://other.example:80"],
    ["another port, when trusted", { allowInsecure: true }, "192.0.2.1:80", "http://192.0.2.1:81"],
  ])("refuses %s", async (_, options, host, origin) => {
    const response = await guarded(options)(host, origin);
    expect(response.status).toBe(403);
    expect((await response.json()).error).toMatch(/^Origin .* --allowed-hosts/);
  });

  test("a listed origin must be one", () => {
    expect(() => guarded({ allowedOrigins: ["app.example:3000"] })).toThrow("is not an origin");
  });
});

test("a request that passed lets no different one through", async () => {
  const request = guarded({});
  expect((await request("localhost")).status).toBe(200);
  expect((await request("localhost", "https://other.example")).status).toBe(403);
  expect((await request("other.example")).status).toBe(403);
  expect((await request("other.example")).status).toBe(403);
});
