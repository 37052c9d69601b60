import { execSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  decodeStreams,
  ffmpegWith,
  freeTcpPort,
  startProgram,
  temporaryFolder,
} from "@patchbay/test-support";
import { shellWord } from "@patchbay/wording";
import { expect, test } from "vitest";
import { CLI, childrenOf, environment, patchbay, serve, stillAlive } from "../../test/command.ts";
import { connectMcp } from "../../test/mcp-client.ts";
import { logIn } from "../../test/rest-client.ts";
import { receiveWebhooks } from "../../test/webhook-receiver.ts";

const connectWith = ({ mcpServers: { patchbay } }) =>
  connectMcp(patchbay.url, patchbay.headers.Authorization.slice(7));

test("the next step that start-up prints works as printed, and Ctrl-C stops everything cleanly", async () => {
  const dataDir = join(temporaryFolder(), "it's data");
  const gateway = await serve(["--data-dir", dataDir]);
  const [command] = /node .* token create .*/.exec(gateway.text());
  const config = JSON.parse(execSync(command, { env: environment(), stdio: "pipe" }));
  expect(config.mcpServers.patchbay.url).toBe(`${gateway.url}/mcp?toolsets=all`);
  expect(await (await connectWith(config)).data("list_routes")).toEqual([]);

  const children = childrenOf(gateway.process.pid);
  // A terminal signals the whole group, and npm then repeats the signal.
  process.kill(-gateway.process.pid, "SIGINT");
  gateway.process.kill("SIGINT");
  expect(await gateway.exited).toBe(0);
  expect(stillAlive(children)).toEqual([]);
  expect(gateway.stderr()).not.toMatch(/"level":[456]0/);
  expect(gateway.text()).toMatch(/password in .*password\n[\s\S]*Stopped\.\n$/);
  expect(gateway.text()).not.toContain(readFileSync(join(dataDir, "patchbay.password"), "utf8").trim());
});

async function serveInTerminal() {
  const dataDir = temporaryFolder();
  const command = [process.execPath, CLI, "serve", "--port", "0", "--data-dir", dataDir];
  const args =
    process.platform === "darwin"
      ? ["-q", "/dev/null", ...command]
      : ["-qec", `exec ${command.map(shellWord).join(" ")}`, "/dev/null"];
  const terminal = startProgram("script", args, { env: environment() });
  await expect.poll(() => terminal.stdout().toString()).toContain("Ctrl-C");
  return { terminal, dataDir };
}

test("closing the terminal stops the gateway, though SIGHUP otherwise reloads it", async () => {
  const { terminal } = await serveInTerminal();
  const [gateway] = childrenOf(terminal.process.pid);
  const all = [gateway, ...childrenOf(gateway)];
  expect(all).toHaveLength(3);
  terminal.process.kill("SIGKILL");
  await expect.poll(() => stillAlive(all)).toEqual([]);
});

test("a terminal is shown the generated password", async () => {
  const { terminal, dataDir } = await serveInTerminal();
  expect(terminal.stdout().toString()).toContain(
    readFileSync(join(dataDir, "patchbay.password"), "utf8").trim(),
  );
  terminal.process.stdin.write("\x03");
  expect(await terminal.exited).toBe(0);
});

test("HydraSRT's variables work, blank ones count as unset, and secrets are neither printed nor inherited", async () => {
  const [port, folder, { url }] = [await freeTcpPort(), temporaryFolder(), await receiveWebhooks()];
  const gateway = await serve([], {
    PORT: String(port),
    API_AUTH_USERNAME: "ops",
    API_AUTH_PASSWORD: "s3cret password",
    DATABASE_PATH: join(folder, "gateway.db"),
    PATCHBAY_WEBHOOK_URL: url,
    PATCHBAY_HOST: "",
    VICTORIA_METRICS_URL: " ",
  });
  expect(gateway.url).toBe(`http://127.0.0.1:${port}`);
  await logIn(gateway.url, "s3cret password", "ops");
  expect(readdirSync(folder)).toContain("gateway.db");
  expect(readdirSync(folder)).not.toContain("patchbay.password");
  expect(gateway.text()).toMatch(/Alerts[\s\S]*DATABASE_PATH=\S+gateway\.db node/);
  expect(gateway.text() + gateway.stderr()).not.toContain("s3cret");
  for (const pid of [gateway.engine(), gateway.controlPlane()]) {
    const commandAndEnvironment = execSync(`ps eww -p ${pid}`, { encoding: "utf8" });
    expect(commandAndEnvironment).toContain("USER=tester");
    for (const secret of ["s3cret", url]) expect(commandAndEnvironment).not.toContain(secret);
  }
});

test("a log that cannot be written does not stop the gateway", async () => {
  const gateway = await serve(["--data-dir", temporaryFolder()]);
  gateway.process.stderr.destroy();
  for (const password of ["logged", "logged too"])
    await expect(logIn(gateway.url, password)).rejects.toThrow("Invalid");
  gateway.process.kill("SIGTERM");
  expect(await gateway.exited).toBe(0);
});

test("--demo never runs in a real data folder", async () => {
  expect(await patchbay(["serve", "--demo", "--port", "0", "--data-dir", temporaryFolder()])).toEqual({
    code: 1,
    stdout: "",
    stderr: "error: --demo uses a throwaway data folder, so it cannot be combined with --data-dir.\n",
  });
});

async function startDemo() {
  const temporary = temporaryFolder();
  const realDatabase = join(temporary, "real.db");
  const demo = await serve(["--demo"], { TMPDIR: temporary, DATABASE_PATH: realDatabase });
  const mcp = await connectWith(JSON.parse(/^{$[\s\S]*^}$/m.exec(demo.text())[0]));
  await expect.poll(() => mcp.data("list_routes")).toMatchObject([{ name: "Demo", status: "processing" }]);
  const children = childrenOf(demo.process.pid);
  expect(children.length).toBe(3);
  return { demo, children, temporary };
}

test("--demo prints a config that connects and a URL that plays, and leaves nothing behind", async () => {
  const { demo, children, temporary } = await startDemo();
  const staying = children.filter((pid) => pid !== demo.controlPlane());
  demo.process.kill("SIGHUP");
  await expect.poll(demo.stderr).toContain("Reloaded");
  expect(stillAlive(children)).toEqual(staying);
  const streams = await decodeStreams(/ffplay '(.*)'/.exec(demo.text())[1]);
  expect(streams).toMatchObject([{ codec_name: "h264", width: 640 }, { codec_name: "aac" }]);
  expect(readdirSync(temporary)).toEqual([expect.stringMatching(/^patchbay-demo-/)]);

  demo.process.kill("SIGTERM");
  expect(await demo.exited).toBe(0);
  expect(stillAlive(children)).toEqual([]);
  expect(readdirSync(temporary)).toEqual([]);
});

test("not even the demo's encoder outlives a SIGKILL", async () => {
  const { demo, children } = await startDemo();
  demo.process.kill("SIGKILL");
  await expect.poll(() => stillAlive(children)).toEqual([]);
});

test("--demo claims no stream when ffmpeg has no SRT, or cannot send", async () => {
  const demoWith = (change) => patchbay(["serve", "--demo", "--port", "0"], { PATH: ffmpegWith(change) });
  const [withoutSrt, broken] = await Promise.all([
    demoWith({ without: ["srt"] }),
    demoWith({ encodingFails: "No such encoder" }),
  ]);
  const refusal = (why) => ({ code: 1, stdout: "", stderr: expect.stringMatching(why) });
  expect(withoutSrt).toEqual(refusal(/The demo needs ffmpeg: this build lacks srt.*Fix: .*install ffmpeg/));
  expect(broken).toEqual(refusal(/did not get on air. ffmpeg said: No such encoder/));
});
