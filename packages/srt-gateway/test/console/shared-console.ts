import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { afterAll, expect, onTestFinished } from "vitest";
import { startGateway } from "../../src/index.ts";
import { PASSWORD } from "../gateway.ts";
import { logIn } from "../rest-client.ts";
import { button, LAN_HOST, signIn, watchedPage } from "./browser.ts";

async function start() {
  const dataDir = mkdtempSync(join(tmpdir(), "patchbay-test-"));
  const logger = pino({ level: "silent" });
  const gateway = await startGateway({
    port: 0,
    password: PASSWORD,
    allowedHosts: [LAN_HOST],
    dataDir,
    logger,
  });
  const baseURL = `http://${LAN_HOST}:${gateway.port}`;
  const [api, { page, problems }] = await Promise.all([logIn(gateway.url, PASSWORD), watchedPage(baseURL)]);
  await page.goto("/routes/new");
  await signIn(page);
  await button(page, "Sign out").waitFor();

  /** Calls a tool as somebody else at another screen, who agrees to every question. */
  async function tool(name, args = {}) {
    let reply = await api("POST", `/api/tools/${name}`, args);
    if (reply.body.confirm) reply = await api("POST", `/api/tools/${name}?confirm=true`, args);
    expect(reply).toMatchObject({ status: 200 });
    return reply.body.data;
  }

  /** Opens a page afresh, without the cost of loading the console again. */
  async function visit(path) {
    await page.evaluate(() => history.pushState(null, "", "/nowhere"));
    await page.getByText("There is no such page.").waitFor();
    if (path) await page.evaluate((to) => history.pushState(null, "", to), path);
  }

  return { gateway, dataDir, baseURL, api, page, problems, tool, visit };
}

let started: ReturnType<typeof start> | undefined;

afterAll(async () => {
  const shared = await started;
  await shared?.gateway.stop();
  if (shared) rmSync(shared.dataDir, { recursive: true, force: true });
});

/** One gateway and one signed-in page for many small tests. Each makes the routes that it needs, under its own names. */
export async function sharedConsole() {
  started ??= start();
  const shared = await started;
  onTestFinished(async () => {
    await shared.page.unrouteAll({ behavior: "ignoreErrors" });
    await shared.visit(undefined);
    expect(shared.problems.splice(0)).toEqual([]);
  });
  return shared;
}

/** Lets the next such request reach the gateway, and loses its reply. */
export const loseReply = (page, path) =>
  page.route(
    (url) => url.pathname === path,
    async function lose(route) {
      if (route.request().method() === "GET") return route.fallback();
      await route.fetch({
        url: route.request().url().replace(LAN_HOST, "127.0.0.1"),
        headers: withoutOrigin(route),
      });
      await route.abort();
      await page.unrouteAll();
    },
  );

/** The request is sent on from this process, under the gateway's own address. */
function withoutOrigin(route) {
  const { origin: _, ...headers } = route.request().headers();
  return headers;
}
