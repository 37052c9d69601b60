import { createSocket } from "node:dgram";
import { chmodSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { freeTcpPort, freeUdpPort, temporaryFolder } from "@patchbay/test-support";
import { describe, expect, onTestFinished, test } from "vitest";
import { checkDatabase, checkDataFolder } from "../src/doctor/data.ts";
import { checkUdpBuffers } from "../src/doctor/network.ts";
import { dataPaths } from "../src/storage/data-folder.ts";
import { patchbay } from "./command.ts";
import { startTestGateway } from "./gateway.ts";
import { auditOf, routeOnAir, srtListener } from "./routes.ts";

describe("token", () => {
  test("beside a running gateway: create, list, and a revoke that closes the token's open stream", async () => {
    const gateway = await startTestGateway();
    const run = (...args) => patchbay(["token", ...args], { PATCHBAY_DATA_DIR: gateway.dataDir });
    const { stdout } = await run("create", "Desk", "--scope", "READ", "--expires", "2099-01-02");
    expect(stdout).toMatch(/^[\w-]{40}\n$/);
    const token = stdout.trim();
    const { client, data, call } = await gateway.connect({ token, era: "2026" });
    expect(await data("list_routes")).toEqual([]);
    const stream = await client.listen({ toolsListChanged: true });

    const listed = (await run("list")).stdout;
    expect(listed).toMatch(/Desk\W+read\W+\d.* UTC\W+2099-01-02 00:00 UTC\W+\d.* UTC/);
    expect(listed).not.toContain(token);

    expect(await run("revoke", "Desk")).toMatchObject({ code: 0, stdout: 'Revoked token "Desk".\n' });
    await expect(call("list_routes")).rejects.toThrow(/Unauthorized|401/);
    expect(await stream.closed).not.toBe("local");
    expect(await run("revoke", "Desk")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no token named "Desk"'),
    });
    expect(await auditOf(await gateway.connect())).toMatchObject([
      { actor: "tester (command line)", action: "create_token" },
      { actor: "tester (command line)", action: "revoke_token" },
    ]);
  });

  test("a mistake creates no token, and a mistyped folder no database", async () => {
    const [folder, mistyped] = [temporaryFolder(), temporaryFolder()];
    const run = (dataDir, ...args) => patchbay(["token", ...args, "--data-dir", dataDir]);
    const refusals = await Promise.all([
      run(folder, "create", "a", "--client", "emacs"),
      run(folder, "create", "a", "--scope", "person"),
      run(mistyped, "revoke", "a"),
    ]);
    expect(refusals.map(({ code, stderr }) => `${code} ${stderr}`)).toEqual([
      expect.stringMatching(/^1 error: Unknown client "emacs"/),
      "1 error: scope must be one of: read, operate, admin\n",
      expect.stringMatching(/^1 error: There is no database at .*--data-dir/),
    ]);
    expect(readdirSync(mistyped)).toEqual([]);

    const { stdout, stderr } = await run(
      folder,
      "create",
      "a",
      "--client",
      "Cursor",
      "--url",
      "https://gw.example/mcp",
    );
    expect(JSON.parse(stdout).mcpServers.patchbay.url).toBe("https://gw.example/mcp?toolsets=all");
    expect(stderr).toContain(".cursor/mcp.json");
  });
});

test("unprotect frees a route on a running gateway, and is audited", async () => {
  const gateway = await startTestGateway();
  const mcp = await gateway.connect();
  const route_id = (await routeOnAir(mcp, { protected: true })).route.id;
  const unprotect = (route) => patchbay(["unprotect", route, "--data-dir", gateway.dataDir]);

  expect(await unprotect("Cam 2")).toMatchObject({ code: 1, stderr: expect.stringContaining("Cam 2") });
  await expect(mcp.call("stop_route", { route_id })).rejects.toThrow("protected");
  expect(await unprotect("Cam 1")).toMatchObject({ code: 0, stdout: expect.stringContaining('"Cam 1"') });
  expect((await auditOf(mcp)).at(-1)).toMatchObject({
    actor: "tester (command line)",
    action: "clear_protection",
    route_id,
  });
  expect((await mcp.data("stop_route", { route_id })).status).toBe("stopped");
});

describe("doctor", () => {
  test("a sound machine passes, and nothing is created", async () => {
    const parent = temporaryFolder();
    const { code, stdout } = await patchbay([
      "doctor",
      "--port",
      String(await freeTcpPort()),
      "--data-dir",
      join(parent, "new"),
    ]);
    expect(code).toBe(0);
    for (const subject of ["ffmpeg", "HTTP port", "Media ports", "Data folder", "Database"]) {
      expect(stdout).toContain(`ok    ${subject}: `);
    }
    expect(stdout).toMatch(/^(ok|warn) +libsrt: version 1\.5/);
    expect(readdirSync(parent)).toEqual([]);
  });

  test("a running gateway's ports are no fault; taken ports, missing programs and an open folder each get a fix", async () => {
    const gateway = await startTestGateway({ port: await freeTcpPort() });
    const port = await freeUdpPort();
    await (await gateway.connect()).call("create_route", {
      route: { name: "Cam", sources: [srtListener(port)] },
    });
    const doctor = (env?) =>
      patchbay(["doctor", "--port", String(gateway.port), "--data-dir", gateway.dataDir], env);
    expect(await doctor()).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`the gateway at ${gateway.url}`),
    });

    await gateway.stop();
    for (const squatter of [
      createServer().listen(gateway.port, "127.0.0.1"),
      createSocket("udp4").bind(port, "127.0.0.1"),
    ]) {
      onTestFinished(() => void squatter.close());
    }
    chmodSync(gateway.dataDir, 0o755);
    const { code, stdout } = await doctor({ PATH: temporaryFolder(), PATCHBAY_LIBSRT: "missing.so" });
    expect(code).toBe(1);
    expect(stdout).toMatch(/FAIL {2}libsrt: .*\n +Fix: .*Set PATCHBAY_LIBSRT/);
    expect(stdout).toMatch(/FAIL {2}ffmpeg: .*not on the PATH.*\n +Fix: .*install ffmpeg/);
    expect(stdout).toMatch(/FAIL {2}HTTP port: .*another program.*\n +Fix: .*--port/);
    expect(stdout).toMatch(
      new RegExp(`FAIL  Media ports: route "Cam" needs UDP port ${port}.*in use\n +Fix: `),
    );
    expect(stdout).toMatch(/warn {2}Data folder: other users.*\n +Fix: chmod 700/);
  });

  test("UDP buffers are judged by what the kernel grants", async () => {
    expect((await checkUdpBuffers(65_536)).level).toBe("ok");
    expect(await checkUdpBuffers(1_000_000_000)).toMatchObject({
      level: "warn",
      fix: expect.stringContaining("sysctl"),
    });
  });

  test("a damaged database, and a file in the folder's place, are faults", async () => {
    const paths = dataPaths({ dataDir: temporaryFolder() });
    writeFileSync(paths.database, "no longer a database at all");
    expect((await checkDatabase(paths, { mediaBind: "127.0.0.1" })).findings[0]).toMatchObject({
      level: "FAIL",
      fix: expect.stringContaining("restore"),
    });
    expect(checkDataFolder(dataPaths({ dataDir: join(paths.database, "data") })).level).toBe("FAIL");
  });
});
