import { expect, test } from "vitest";
import { consoleRoutes } from "./console.ts";

const app = consoleRoutes();

test("every page comes under a strict policy, with a nonce of its own", async () => {
  const nonces = new Set();
  for (const path of ["/", "/routes/1/edit", "/settings/tokens"]) {
    const response = await app.request(path);
    const policy = response.headers.get("content-security-policy");
    const [, nonce] = /style-src 'self' 'nonce-(.+?)';/.exec(policy);
    expect(policy).toContain("default-src 'none'; script-src 'self';");
    expect(policy).toContain("frame-ancestors 'none'");
    expect(policy).not.toMatch(/unsafe|http|\*/);
    expect(response.headers.get("cache-control")).toBe("no-store");
    expect(await response.text()).toContain(`content="${nonce}"`);
    nonces.add(nonce);
  }
  expect(nonces.size).toBe(3);
});

test("the page's script is compressed and may be cached, and nothing else is served", async () => {
  const [script] = /\/assets\/[\w-]+\.js/.exec(await (await app.request("/")).text());
  const response = await app.request(script, { headers: { "accept-encoding": "gzip" } });
  expect(Object.fromEntries(response.headers)).toMatchObject({
    "content-type": expect.stringContaining("javascript"),
    "content-encoding": "gzip",
    "cache-control": expect.stringContaining("immutable"),
  });
  for (const path of ["/assets/gone.js", "/assets/..%2f..%2fpackage.json", "/index.html", "/other"]) {
    expect((await app.request(path)).status).toBe(404);
  }
});
