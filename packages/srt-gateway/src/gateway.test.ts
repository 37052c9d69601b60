import { once } from "node:events";
import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { freeTcpPort, temporaryFolder } from "@patchbay/test-support";
import { expect, onTestFinished, test, vi } from "vitest";
import { startTestGateway } from "../test/gateway.ts";
import { logIn } from "../test/rest-client.ts";

test("with no password set, the first start generates one, and everything in the folder is private", async () => {
  const dataDir = join(temporaryFolder(), "new/data");
  const first = await startTestGateway({ dataDir, password: undefined });
  expect(readFileSync(first.paths.password, "utf8")).toBe(`${first.newPassword}\n`);
  await expect(logIn(first.url, "")).rejects.toThrow("Invalid username or password");

  const modes = [".", ...readdirSync(dataDir)].map((name) => [
    name,
    (statSync(join(dataDir, name)).mode & 0o777).toString(8),
  ]);
  expect(Object.fromEntries(modes)).toEqual({
    ".": "700",
    "patchbay.password": "600",
    "patchbay.db": "600",
    "patchbay.db-shm": "600",
    "patchbay.db-wal": "600",
    "patchbay.db.lock": "600",
    "patchbay.db.reserve": "600",
    "patchbay.url": "600",
  });
  await first.stop();

  const second = await startTestGateway({ dataDir, password: undefined });
  expect(second.newPassword).toBeUndefined();
  await logIn(second.url, first.newPassword);
  expect(JSON.stringify([first.logs, second.logs])).not.toContain(first.newPassword);
});

test("a second gateway is refused under any name for the database, and the first goes on", async () => {
  const first = await startTestGateway();
  const link = join(temporaryFolder(), "link.db");
  symlinkSync(first.paths.database, link);

  await expect(startTestGateway({ dataDir: first.dataDir })).rejects.toThrow(
    "Another gateway is already running",
  );
  await expect(startTestGateway({ databasePath: link })).rejects.toThrow(
    "Another gateway is already running",
  );
  expect(await (await first.connect()).data("list_routes")).toEqual([]);
});

test("a start that fails names the cause, and frees the folder", async () => {
  const dataDir = temporaryFolder();
  const squatter = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void squatter.close());
  await once(squatter, "listening");

  await expect(startTestGateway({ dataDir, host: "0.0.0.0" })).rejects.toThrow("--allowed-hosts");
  await expect(startTestGateway({ dataDir, port: squatter.address().port })).rejects.toThrow(
    /another program.*--port/,
  );
  await expect(startTestGateway({ dataDir, webhookUrl: "nowhere" })).rejects.toThrow("must be a URL");
  await expect(startTestGateway({ dataDir, victoriaMetricsUrl: "not a url" })).rejects.toThrow(
    "VICTORIA_METRICS_URL",
  );
  const gateway = await startTestGateway({ dataDir });
  expect((await fetch(`${gateway.url}/health`)).status).toBe(200);
});

test("with a VictoriaMetrics URL, history is read from there", async () => {
  const gateway = await startTestGateway({ victoriaMetricsUrl: `http://127.0.0.1:${await freeTcpPort()}` });
  const mcp = await gateway.connect();
  await expect(mcp.call("get_route_analytics", { route_id: "any" })).rejects.toThrow("VictoriaMetrics");
});

test.each(["2025", "2026"])("a stop tells a %s client that its call has ended", async (era) => {
  const gateway = await startTestGateway();
  const handler = vi.fn((_args, { signal }) => once(signal, "abort"));
  gateway.toolkit.registry.register({ name: "wait", description: "Waits.", handler });
  const failure = (await gateway.connect({ era })).call("wait").catch(String);
  await expect.poll(() => handler).toHaveBeenCalled();

  await gateway.stop();
  expect(await failure).toContain("The server ended the request");
});
