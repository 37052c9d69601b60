import { hostname } from "node:os";
import { freeUdpPort, temporaryFolder } from "@patchbay/test-support";
import { expect, onTestFinished, test, vi } from "vitest";
import { startTestGateway } from "../../test/gateway.ts";
import { srtListener, udpOutput } from "../../test/routes.ts";
import { startLogsStandIn } from "../../test/victoria/logs-stand-in.ts";
import { LogForwarder, MAX_WAITING_LINES } from "./log-forwarder.ts";

test("a gateway's events, log lines and audit entries arrive once, up to its stop, and no secret does", async () => {
  const server = await startLogsStandIn();
  const gateway = await startTestGateway({
    victoriaLogsUrl: server.url.replace("//", "//me:s3cret%20word@"),
  });
  const mcp = await gateway.connect();
  const sources = [
    srtListener(await freeUdpPort(), { passphrase: "s3cret passphrase", streamid: "s3cret-id" }),
  ];
  const name = 'Cam "1"';
  const route = await mcp.data("create_route", {
    route: { name, sources, destinations: [udpOutput(await freeUdpPort())] },
  });
  await mcp.call("start_route", { route_id: route.id });
  gateway.toolkit.history.recordNotice("Two\nlines");
  await gateway.stop();

  const of = (kind) =>
    server.entries.filter(
      ({ _stream }) => _stream === `{app="patchbay",kind="${kind}",node="${hostname()}"}`,
    );
  expect(of("audit")).toMatchObject([
    { _msg: "admin: create_route", actor_kind: "token", route_id: route.id, route_name: name },
    { action: "start_route" },
  ]);
  expect(of("event").flatMap(({ new_status }) => new_status ?? [])).toEqual(["starting", "stopped"]);
  expect(of("event").at(-1)).toMatchObject({ level: "warn", "details.cause": "The gateway was shut down." });
  expect(of("log")).toContainEqual(
    expect.objectContaining({ _msg: "Two\nlines", level: "warn", route_name: name }),
  );
  expect(atob(server.authorization.split(" ")[1])).toBe("me:s3cret word");
  expect(JSON.stringify([server.entries, gateway.logs])).not.toContain("s3cret");
});

test("while the server is down the newest lines and all audit entries wait, and the loss is told", async () => {
  const server = Object.assign(await startLogsStandIn(), { isDown: true });
  const warn = vi.fn();
  const forwarder = new LogForwarder({ url: server.url, node: "a", logger: { warn } });
  const audit = [{ at: 1, actor: "me", action: "login", details_json: "{}" }];
  forwarder.start({
    nameOf: () => undefined,
    takeUnforwardedAudit: async () => audit.splice(0),
    async putBackAudit() {},
  });
  onTestFinished(() => forwarder.stop());
  await expect.poll(() => server.refused).toBeGreaterThan(1);
  expect(forwarder.conditions()).toMatchObject([
    { code: "logs_not_sent", message: expect.stringContaining("503") },
  ]);

  for (let id = 0; id < MAX_WAITING_LINES + 7; id++)
    forwarder.add({ route_id: "r", at: 2, id, level: "INFO", category: "route", message: `Line ${id}` });
  server.isDown = false;
  await expect.poll(() => server.entries.length).toBe(MAX_WAITING_LINES + 2);
  const messages = server.entries.map(({ _msg }) => _msg);
  expect([messages[0], messages[1], messages.at(-1)]).toEqual([
    "me: login",
    "Line 7",
    `Line ${MAX_WAITING_LINES + 6}`,
  ]);
  expect(messages).toContainEqual(expect.stringMatching(/^7 lines could not be sent/));
  await expect.poll(() => forwarder.conditions()).toEqual([]);
  expect(warn).toHaveBeenCalledOnce();
});

test("audit entries that a stop could not send arrive after the next start, once", async () => {
  const server = await startLogsStandIn();
  const options = { victoriaLogsUrl: server.url, dataDir: temporaryFolder() };
  const actions = () => server.entries.flatMap(({ action }) => action ?? []);
  const first = await startTestGateway(options);
  await first.toolkit.history.recordAudit({ actor: "me", action: "sent" });
  await expect.poll(actions).toEqual(["sent"]);
  server.isDown = true;
  await first.toolkit.history.recordAudit({ actor: "me", action: "held" });
  await first.stop();

  server.isDown = false;
  await (await startTestGateway(options)).stop();
  expect(actions()).toEqual(["sent", "held"]);
});

test("a bad address is refused at the start, and not repeated", () => {
  expect(() => new LogForwarder({ url: "ftp://me:s3cret@logs", node: "a", logger: console })).toThrow(
    /^VICTORIA_LOGS_URL must be [^@]*9428$/,
  );
});
