import { freeUdpPort, receiveUdp, sendPattern } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { expectAccessible } from "../accessibility.ts";
import { button, clipboardOf, errorAt, expectText, field, link, openConsole, signIn } from "../browser.ts";

const NAME = '<img src="x"> Final';
const BACKUP = "<b>Backup</b>";

async function buildRoute(page, { mainPort, backupPort, outputPort }) {
  const group = (name) => page.getByRole("group", { name });
  const [main, backup, output] = ["Primary source", "Backup source 1", "Destination 1"].map(group);
  await link(page, "Create your first route").click();
  await field(page, "Route name").fill(NAME);
  await page.getByRole("combobox", { name: "Tags" }).fill("sport");
  await field(main, "Name").fill("Main");
  await field(main, "Port").fill(String(mainPort));
  await button(page, "Add a backup source").click();
  await field(backup, "Name").fill(BACKUP);
  await field(backup, "Paste a URL").fill(`srt://127.0.0.1:${backupPort}?mode=listener&latency=200000`);
  await field(output, "Type").selectOption("UDP");
  await field(output, "Host or multicast group").fill("127.0.0.1");
  await field(output, "Port").fill("70000");

  await button(page, "Create route").click();
  expect(await errorAt(field(backup, "Paste a URL"))).toContain("microseconds");
  await field(backup, "Paste a URL").fill(`srt://127.0.0.1:${mainPort}?mode=listener`);
  await button(page, "Create route").click();
  expect(await errorAt(field(output, "Port"))).toContain("65535");
  await expectAccessible(page);
  await field(output, "Port").fill(String(outputPort));
  await button(page, "Create route").click();
  expect(await errorAt(field(backup, "Port"))).toContain(`Port ${mainPort} is held by`);
  await field(backup, "Paste a URL").fill(
    `srt://127.0.0.1:${backupPort}?mode=listener&latency=200&timeout=1`,
  );
  await main.getByText("More options").click();
  await field(main, "Largest IP packet, bytes").fill("9000");
  await button(page, "Create route").click();
  expect(await errorAt(field(main, "Largest IP packet, bytes"))).toContain("576 to 1500");
  await field(main, "Largest IP packet, bytes").fill("1400");
  await button(page, "Create route").click();
  await page.getByText(/Saved. Not applied from the URL.*: timeout/).waitFor();
}

test("a route built in the forms carries real media, fails over, and asks before it is cut", async () => {
  const { page } = await openConsole();
  const [mainPort, backupPort, output] = [await freeUdpPort(), await freeUdpPort(), await receiveUdp()];
  await page.goto("/");
  await signIn(page);
  await buildRoute(page, { mainPort, backupPort, outputPort: output.port });

  const [main, backup] = ["Main", BACKUP].map((name) => page.getByRole("article", { name }));
  const state = page.getByRole("status").filter({ hasText: /\w/ });
  const dialog = page.getByRole("dialog");
  await expectText(page.getByRole("heading", { level: 1 }).filter({ hasText: "Final" })).toBe(NAME);
  await page.getByText("sport", { exact: true }).waitFor();
  await button(page, "Start").click();
  await expectText(state).toBe("Down");
  await page.getByText('Source "Main": Nobody has connected yet.').waitFor();

  await button(main, "Connect info").click();
  await dialog.getByRole("tab", { name: "ffmpeg" }).click();
  await button(dialog, "Copy URL").click();
  const mainEncoder = sendPattern(await clipboardOf(page));
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expectText(main).toMatch(/Active.*bit\/s\s+Flowing.*h264.*Round trip/s);
  const picture = page.getByRole("img", { name: `On air on ${NAME}` });
  await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);

  await button(backup, "Switch to this").click();
  await expectText(dialog).toContain("which is delivering nothing");
  sendPattern(`srt://127.0.0.1:${backupPort}`, { video: "smptebars" });
  await page.keyboard.press("Escape");
  await expectText(backup).toContain("Flowing");

  // There and back by hand, since a busy machine may have made the route fail over by itself.
  for (const source of [backup, main]) {
    if ((await source.innerText()).includes("Active")) continue;
    await button(source, "Switch to this").click();
    await button(dialog, "Switch").click();
    await expectText(source).toContain("Active");
  }

  mainEncoder.process.kill("SIGKILL");
  await expectText(backup).toContain("Active");
  const received = output.datagrams.length;
  await expect.poll(() => output.datagrams.length).toBeGreaterThan(received + 20);
  await expectText(state).toBe("Degraded");

  const activity = page.getByRole("tabpanel");
  await expectText(activity).toContain(`Switched to "${BACKUP}" from "Main", which`);
  for (const name of [/^Bitrate chart.*Input [1-9]/, /^Packet loss chart.* %/, /^Round trip chart.* ms/]) {
    await page.getByRole("img", { name }).waitFor();
  }
  await expectAccessible(page);
  for (const [name, text] of Object.entries({
    Events: `Source switched from "Main" to "${BACKUP}"`,
    Logs: `${BACKUP}: `,
    "Who did what": "admin started the route",
  })) {
    await page.getByRole("tab", { name }).click();
    await expectText(activity).toContain(text);
  }

  await button(page, "Stop").click();
  await expectText(dialog).toContain("is on air. This will stop it.");
  await expectAccessible(page);
  await button(dialog, "Cancel").click();
  expect(await state.innerText()).not.toBe("Stopped");
  await button(page, "Stop").click();
  await button(dialog, "Go ahead").click();
  await expectText(state).toBe("Stopped");
}, 180_000);
