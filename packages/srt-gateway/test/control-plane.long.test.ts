import { join } from "node:path";
import { freeUdpPort, openSqlite, temporaryFolder } from "@patchbay/test-support";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { childrenOf, patchbay, serve, stillAlive } from "./command.ts";
import { PASSWORD } from "./gateway.ts";
import { installCopy } from "./install-copy.ts";
import { srtListener, udpOutput } from "./routes.ts";
import { feed, healthOf, startShow, toolsOf, viewer } from "./show.ts";

const OK = { http: 200, status: "ok" };
const CONTROL_PLANE = "srt-gateway/dist/control-plane/main.js";
const ENGINE = "srt-engine/dist/child/main.js";

async function start(dataDir = temporaryFolder(), install = installCopy()) {
  const gateway = await serve(["--data-dir", dataDir], { API_AUTH_PASSWORD: PASSWORD }, [
    process.execPath,
    install.cli,
  ]);
  return {
    ...gateway,
    dataDir,
    edit: install.edit,
    tool: await toolsOf(gateway.url),
    reload: () => patchbay(["reload", "--data-dir", dataDir]),
    becomes: (health) => expect.poll(() => healthOf(gateway.url)).toEqual(health),
  };
}

const timelineOf = async (tool) => JSON.stringify((await tool("get_incident_report")).timeline);

test("a killed control plane that cannot come back at once costs no packet, and misses no failover", async () => {
  const gateway = await start();
  const { tool } = gateway;
  const show = await startShow(tool);
  const route_id = show.route.id;
  const resting = await tool("create_route", {
    route: { name: "Resting", enabled: true, sources: [srtListener(await freeUdpPort())] },
  });
  await tool("start_route", { route_id: resting.id });
  await tool("stop_route", { route_id: resting.id });
  const [engine, before] = [gateway.engine(), await tool("get_route", { route_id })];

  const mend = gateway.edit(CONTROL_PLANE, /^/, "throw new Error('broken');");
  process.kill(gateway.controlPlane(), "SIGKILL");
  await gateway.becomes("no answer");
  show.failMain();
  await show.gets(250);
  expect((await patchbay(["serve", "--port", "0", "--data-dir", gateway.dataDir])).stderr).toContain(
    "already running",
  );
  mend();
  await gateway.becomes(OK);

  const [, spare] = show.route.sources;
  await expect
    .poll(() => tool("get_route", { route_id }))
    .toMatchObject({ status: "processing", active_source_id: spare.id, started_at: before.started_at });
  expect((await tool("get_route", { route_id: resting.id })).status).toBe("stopped");
  const { events } = await tool("get_route_events", { route_id });
  expect(events.filter(({ to_source_id }) => to_source_id === spare.id)).toHaveLength(1);
  expect(events.filter(({ new_status }) => new_status === "stopped")).toEqual([]);
  await show.gets(10);
  expect([gateway.engine(), show.breaks()]).toEqual([engine, []]);
});

test("reload and SIGHUP run newly installed code, refuse what is broken, and cost no packet", async () => {
  // Longer than the path of a socket may be.
  const gateway = await start(join(temporaryFolder(), "long".repeat(30)));
  const show = await startShow(gateway.tool);
  const engine = gateway.engine();

  gateway.edit("srt-gateway/package.json", /"version": ".*"/, '"version": "99.0.0"');
  expect(await gateway.reload()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Reloaded.* 99\.0\.0.*\n$/),
  });
  expect(await healthOf(gateway.url)).toEqual(OK);

  const second = gateway.controlPlane();
  for (const [file, pattern, replacement, message] of [
    [CONTROL_PLANE, /^/, "a syntax error;", /does not load.*Nothing was changed/],
    ["srt-engine/dist/protocol.js", /PROTOCOL_VERSION = \d+/, "PROTOCOL_VERSION = 0", /Restart the gateway/],
  ]) {
    const undo = gateway.edit(file, pattern, replacement);
    expect(await gateway.reload()).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
    expect([gateway.controlPlane(), await healthOf(gateway.url)]).toEqual([second, OK]);
    undo();
  }

  const undo = gateway.edit(
    "srt-gateway/dist/login/logins.js",
    /function createLogins\(.*\{/,
    "$& throw new Error('A late fault.');",
  );
  expect(await gateway.reload()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/on air.*A late fault/),
  });
  undo();
  gateway.edit(ENGINE, /$/, "// A fix.");
  gateway.process.kill("SIGHUP");
  await expect.poll(gateway.stderr).toContain("changes the media engine too");
  expect((await gateway.tool("get_fleet_health")).conditions).toMatchObject([{ code: "restart_needed" }]);

  await show.gets(10);
  expect([gateway.engine(), show.breaks()]).toEqual([engine, []]);
  const { events } = await gateway.tool("get_route_events", { route_id: show.route.id });
  expect(events.filter(({ new_status }) => new_status === "stopped")).toEqual([]);
});

test("an engine that dies comes back with its routes, also with no control plane, and /health tells", async () => {
  const gateway = await start();
  const [port, screen] = [await freeUdpPort(), await viewer()];
  const { id: route_id } = await gateway.tool("create_route", {
    route: { name: "Plain", sources: [udpOutput(port)], destinations: [udpOutput(screen.port)] },
  });
  await gateway.tool("start_route", { route_id });
  feed([port]);
  await screen.gets(10);

  const mendEngine = gateway.edit(ENGINE, /^/, "process.exit(1);");
  process.kill(gateway.engine(), "SIGKILL");
  await gateway.becomes({ http: 503, status: "down", problems: ["engine_down"] });
  const mendControlPlane = gateway.edit(CONTROL_PLANE, /^/, "process.exit(1);");
  process.kill(gateway.controlPlane(), "SIGKILL");
  await gateway.becomes("no answer");
  mendEngine();
  await screen.gets(20);

  mendControlPlane();
  await gateway.becomes(OK);
  expect((await gateway.tool("get_route", { route_id })).status).toBe("processing");
  expect(await timelineOf(gateway.tool)).toContain("killed by SIGKILL");

  // The supervisor cannot talk to an engine of another protocol, so it makes way for a whole new start.
  gateway.edit("srt-engine/dist/protocol.js", /PROTOCOL_VERSION = \d+/, "PROTOCOL_VERSION = 0");
  process.kill(gateway.engine(), "SIGKILL");
  expect(await gateway.exited).toBe(1);
  expect(gateway.stderr()).toMatch(/error: .*needs the whole program restarted/);
});

test("a signal to every process after a reload is a shutdown, and history calls it one", async () => {
  const gateway = await start();
  const route = { name: "Idle", sources: [srtListener(await freeUdpPort())] };
  const { id: route_id } = await gateway.tool("create_route", { route });
  await gateway.tool("start_route", { route_id });
  await gateway.reload();
  for (const pid of [...childrenOf(gateway.process.pid), gateway.process.pid]) process.kill(pid, "SIGTERM");
  expect(await gateway.exited).toBe(0);
  expect(await gateway.reload()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No gateway answers"),
  });

  const { events } = await (await start(gateway.dataDir)).tool("get_route_events", { route_id });
  const stops = events.filter(({ new_status }) => new_status === "stopped");
  expect(stops.map((event) => JSON.stringify(event))).toEqual([expect.stringContaining("was shut down")]);
});

test("a reload while the history cannot be written is not told as a crash", async () => {
  const gateway = await start();
  const endings = async () => (await timelineOf(gateway.tool)).match(/was reloaded|crashed or was killed/g);
  expect(await endings()).toBeNull();
  const db = openSqlite(join(gateway.dataDir, "patchbay.db"));
  await sql`create trigger refuse before insert on history_heartbeat begin select raise(abort, 'No.'); end`.execute(
    db,
  );
  await gateway.reload();
  await sql`drop trigger refuse`.execute(db);
  expect(await endings()).toEqual(["was reloaded"]);

  process.kill(gateway.controlPlane(), "SIGKILL");
  await expect.poll(endings).toEqual(["was reloaded", "crashed or was killed"]);
});

test("a hung control plane is replaced, and does not outlive a SIGKILL of serve", async () => {
  const install = installCopy();
  install.edit("srt-gateway/dist/supervisor/control-plane-process.js", /running: \d+/, "running: 5");
  const gateway = await start(temporaryFolder(), install);
  process.kill(gateway.controlPlane(), "SIGSTOP");
  await expect.poll(gateway.stderr).toContain("The control plane stopped answering");
  await gateway.becomes(OK);

  const children = childrenOf(gateway.process.pid);
  expect(children).toHaveLength(2);
  process.kill(gateway.controlPlane(), "SIGSTOP");
  gateway.process.kill("SIGKILL");
  await expect.poll(() => stillAlive(children)).toEqual([]);
});
