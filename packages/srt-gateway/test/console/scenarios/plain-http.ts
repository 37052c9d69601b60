import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { startProgram, temporaryFolder } from "@patchbay/test-support";
import { expect, onTestFinished, test } from "vitest";
import { CLI, serve } from "../../command.ts";
import { PASSWORD } from "../../gateway.ts";
import {
  button,
  chromiumPath,
  clipboardOf,
  expectText,
  field,
  launch,
  link,
  openPage,
  paste,
  signIn,
} from "../browser.ts";

const [GATEWAY, DESK] = ["10.0.0.1", "10.0.0.9"];

/** A network namespace that lasts as long as the test. `enter` goes before a command to run there. */
async function machine(command, ...args) {
  const holder = startProgram(command, [...args, "sh", "-c", "echo made; exec cat"]);
  await expect.poll(() => holder.stdout().toString() + holder.stderr()).toBe("made\n");
  const { pid } = holder.process;
  const enter = ["nsenter", `--target=${pid}`, "--user", "--net", "--preserve-credentials"];
  const sh = (text) =>
    promisify(execFile)(enter[0], [...enter.slice(1), "sh", "-ec", `PATH=$PATH:/usr/sbin:/sbin; ${text}`]);
  return { pid, enter, sh };
}

test("the console works over plain HTTP from another machine", async () => {
  const server = await machine("unshare", "--map-root-user", "--net");
  const desk = await machine(...server.enter, "unshare", "--net");
  const up = (address) => `ip link set lo up; ip address add ${address}/24 dev eth0; ip link set eth0 up`;
  await server.sh(`ip link add eth0 type veth peer name eth0 netns ${desk.pid}; ${up(GATEWAY)}`);
  await desk.sh(up(DESK));

  const folder = temporaryFolder();
  const wrapper = join(folder, "chromium");
  writeFileSync(wrapper, `#!/bin/sh\nexec ${desk.enter.join(" ")} "${chromiumPath()}" "$@"\n`, {
    mode: 0o755,
  });
  const flags = ["--host", "0.0.0.0", "--allowed-hosts", GATEWAY, "--data-dir", join(folder, "data")];
  const [browser] = await Promise.all([
    launch(wrapper, GATEWAY),
    serve(flags, { PORT: "4000", API_AUTH_PASSWORD: PASSWORD }, [...server.enter, process.execPath, CLI]),
  ]);
  onTestFinished(() => browser.close());
  const page = await openPage(`http://${GATEWAY}:4000`, {}, browser);
  const dialog = page.getByRole("dialog");

  await page.goto("/routes/new");
  const secureOnly = () =>
    [isSecureContext, navigator.clipboard, crypto.randomUUID, crypto.subtle].filter(Boolean);
  expect(await page.evaluate(secureOnly)).toEqual([]);
  await signIn(page);
  await field(page, "Route name").fill("Far");
  const source = page.getByRole("group", { name: "Primary source" });
  await paste(field(source, "Paste a URL"), "srt://0.0.0.0:9000?mode=listener");
  await source.getByText("Filled in from the URL.").waitFor();
  await field(page.getByRole("group", { name: "Destination 1" }), "Type").selectOption("HLS");
  await button(page, "Create route").click();
  await button(page, "Connect info").first().click();
  await button(dialog, "Copy URL").click();
  expect(await clipboardOf(page)).toContain(`srt://${GATEWAY}:9000`);
  await page.keyboard.press("Escape");

  await link(page, "Settings").click();
  await button(page, "Add token").click();
  await field(dialog, "Name").fill("Desk");
  await button(dialog, "Save").click();
  await button(dialog, "Copy config").click();
  const [{ url, headers }] = Object.values(JSON.parse(await clipboardOf(page)).mcpServers);
  expect(url).toBe(`http://${GATEWAY}:4000/mcp?toolsets=all`);
  const metrics = (given) => fetch("/metrics", { headers: given }).then(({ status }) => status);
  expect(await page.evaluate(metrics, headers)).toBe(200);
  await button(dialog, "Done").click();
  await button(page, "Sign out").click();
  await expectText(page.getByRole("heading")).toBe("Patchbay");
}, 120_000);
