import { createSocket } from "node:dgram";
import { chmodSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { freeTcpPort, freeUdpPort, temporaryFolder } from "@patchbay/test-support";
import { expect, onTestFinished, test } from "vitest";
import { patchbay } from "../../test/command.ts";
import { startTestGateway } from "../../test/gateway.ts";
import { srtListener } from "../../test/routes.ts";
import { checkDatabase, checkDataFolder } from "../doctor/data.ts";
import { checkUdpBuffers } from "../doctor/network.ts";
import { dataPaths } from "../storage/data-folder.ts";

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
  for (const subject of ["libsrt", "ffmpeg", "HTTP port", "Media ports", "Data folder", "Database"]) {
    expect(stdout).toContain(`ok    ${subject}: `);
  }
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
  expect(stdout).toMatch(/FAIL {2}libsrt: .*\n +Fix: .*install \S*srt/);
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
  expect((await checkDatabase(paths, "127.0.0.1")).finding).toMatchObject({
    level: "FAIL",
    fix: expect.stringContaining("restore"),
  });
  expect(checkDataFolder(dataPaths({ dataDir: join(paths.database, "data") })).level).toBe("FAIL");
});
