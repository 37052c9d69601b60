import { Hono } from "hono";
import { expect, test } from "vitest";
import { noOAuth } from "./index.ts";

const app = new Hono().use(noOAuth()).all("*", (c) => c.html("<p>The app</p>"));

test.each([
  ["GET", "/.well-known/oauth-protected-resource"],
  ["GET", "/.well-known/oauth-protected-resource/mcp"],
  ["GET", "/.well-known/oauth-authorization-server"],
  ["GET", "/mcp/.well-known/openid-configuration"],
  ["POST", "/register"],
])("%s %s gets a JSON 404 that names the token", async (method, path) => {
  const response = await app.request(path, { method });
  expect(response.status).toBe(404);
  expect(await response.json()).toEqual({
    error: "oauth_not_supported",
    error_description: expect.stringContaining("Bearer <token>"),
  });
});

test.each(["/", "/users/register", "/.well-known/acme-challenge/x"])(
  "%s is left to the app",
  async (path) => {
    expect((await app.request(path)).status).toBe(200);
  },
);
