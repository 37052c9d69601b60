import { Hono } from "hono";
import { expect, onTestFinished, test, vi } from "vitest";
import { loginLimit } from "./index.ts";

function limited(options?) {
  const app = new Hono().use(loginLimit({ clientOf: (c) => c.req.query("client"), ...options }));
  app.post("/", async (c) => c.body(null, (await c.req.text()) === "right" ? 200 : 401));
  return (client, body) => app.request(`/?client=${client}`, { method: "POST", body });
}

test("guesses sent at once stop at the limit, for that client alone, until the window ends", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const login = limited();
  const guesses = await Promise.all(Array.from({ length: 30 }, () => login("a", "wrong")));
  expect(guesses.filter(({ status }) => status === 401)).toHaveLength(10);

  vi.advanceTimersByTime(15_000);
  const refused = await login("a", "right");
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "45"]);
  expect(await refused.json()).toEqual({ error: "Too many failed logins. Try again in 45 s." });
  expect((await login("b", "right")).status).toBe(200);

  vi.advanceTimersByTime(45_000);
  expect((await login("a", "right")).status).toBe(200);
});

test("logins that succeed are not counted", async () => {
  const login = limited({ maxFailures: 1 });
  for (let count = 0; count < 5; count++) expect((await login("a", "right")).status).toBe(200);
});

test("past a thousand clients, new ones share one allowance", async () => {
  const login = limited({ maxFailures: 2 });
  for (let client = 0; client < 1002; client++) expect((await login(client, "wrong")).status).toBe(401);
  expect((await login("new", "wrong")).status).toBe(429);
  expect((await login(0, "right")).status).toBe(200);
});

test("valid logins sent at once all get in", async () => {
  const login = limited();
  const replies = await Promise.all(Array.from({ length: 30 }, () => login("a", "right")));
  expect(replies.map(({ status }) => status)).toEqual(Array(30).fill(200));
});

test("an IPv6 network is one client, and a site with many cannot crowd out the rest", async () => {
  const login = limited({ maxFailures: 1 });
  expect((await login("2001:db8::1", "wrong")).status).toBe(401);
  expect((await login("2001:db8:0:0:ffff::2", "right")).status).toBe(429);
  expect((await login("2001:db8:0:1::1", "right")).status).toBe(200);

  const guesses = Array.from({ length: 1100 }, (_, network) => login(`2001:db8:1:${network}::1`, "wrong"));
  expect((await Promise.all(guesses)).filter(({ status }) => status === 401)).toHaveLength(10);
  expect((await login("2001:db8:2::1", "right")).status).toBe(200);
});

test("clients that got in take no place among the thousand", async () => {
  const login = limited({ maxFailures: 1 });
  for (let client = 0; client < 1000; client++) await login(`in${client}`, "right");
  await login("guesser", "wrong");
  expect((await login("new", "right")).status).toBe(200);
});
