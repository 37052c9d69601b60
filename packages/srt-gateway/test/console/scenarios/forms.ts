import { freeUdpPort } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { srtListener } from "../../routes.ts";
import { expectAccessible } from "../accessibility.ts";
import { button, errorAt, expectText, field, hasFocus, link, openConsole, signIn } from "../browser.ts";

const PASSPHRASE = "a-long-enough-secret";

test("the forms show the gateway's errors at their fields, and send only what changed", async () => {
  const { gateway, page } = await openConsole();
  const mcp = await gateway.connect();
  const [port, otherPort] = [await freeUdpPort(), await freeUdpPort()];
  const main = srtListener(port, { name: "Main", passphrase: PASSPHRASE, authentication: true });
  const { id: route_id } = await mcp.data("create_route", { route: { name: "Studio", sources: [main] } });
  const stored = () => mcp.data("get_route", { route_id });
  const endpoint = (name) => page.getByRole("article", { name });

  async function save() {
    const sent = page.waitForRequest(/tools\/(create|update)_/);
    await button(page, "Save").click();
    await link(page, "Edit route").waitFor();
    return (await sent).postDataJSON();
  }

  await page.goto(`/routes/${route_id}`);
  await signIn(page);
  await link(endpoint("Main"), "Edit").click();
  await page.getByText("More options").click();
  await field(page, "Interface").fill("no-such-interface");
  await page.getByText("More options").click();
  await button(page, "Save").click();
  expect(await errorAt(field(page, "Interface"))).toContain("interface");
  await expect.poll(() => hasFocus(field(page, "Interface"))).toBe(true);
  await field(page, "Interface").fill("");
  await field(page, "Passphrase").fill("short");
  await button(page, "Save").click();
  expect(await errorAt(field(page, "Passphrase"))).toBe("Must be 10 to 80 bytes long");
  await expectAccessible(page);
  await field(page, "Passphrase").fill("");
  await field(page, "Latency (ms)").fill(" 250 ");
  expect(Object.keys((await save()).source)).toEqual(["latency"]);
  expect((await stored()).sources[0].latency).toBe(250);

  await button(endpoint("Main"), "Connect info").click();
  const url = page.getByRole("dialog").locator("pre");
  await expectText(url).toContain("passphrase=[REDACTED]");
  await page.getByRole("switch").check();
  await expectText(url).toBe(`srt://127.0.0.1:${port}?mode=caller&latency=250000&passphrase=${PASSPHRASE}`);
  await page.keyboard.press("Escape");

  await link(endpoint("Main"), "Edit").click();
  await field(page, "Turn encryption off").check();
  await save();
  expect((await stored()).sources[0].passphrase).toBeNull();

  await link(page, "Add source").click();
  await field(page, "Name").fill("Spare");
  await field(page, "Port").fill(String(port));
  await button(page, "Save").click();
  expect(await errorAt(field(page, "Port"))).toContain(`Port ${port} is held by source "Main"`);
  await field(page, "Port").fill(String(otherPort));
  await field(page, "Type").selectOption("SRT caller");
  await field(page, "Host").fill("127.0.0.1");
  await field(page, "Stream id").fill("<i>cam</i>");
  await field(page, "Key length").selectOption("AES-256", { force: true });
  await field(page, "Passphrase").fill(PASSPHRASE);
  await save();
  await expectText(endpoint("Spare")).toContain(
    `SRT caller to 127.0.0.1:${otherPort} · encrypted · with a stream id`,
  );
  await button(endpoint("Spare"), "Move up").click();
  await expectText(endpoint("Spare")).toContain("Primary");

  await link(endpoint("Spare"), "Edit").click();
  await field(page, "Type").selectOption("UDP");
  await button(page, "Save").click();
  const letGo = field(page, "Remove what this type cannot have: passphrase, stream id");
  await expect.poll(() => hasFocus(letGo)).toBe(true);
  await page.getByText("Tick this to go without that protection").waitFor();
  await letGo.check();
  await save();
  expect((await stored()).sources[0]).toMatchObject({ schema: "UDP", port: otherPort, streamid: null });

  await link(endpoint("Main"), "Edit").click();
  await button(page, "Delete source").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await link(page, "Edit route").click();
  await field(page, "Route name").fill("Studio B");
  await mcp.call("update_route", { route_id, route: { backup_mode: "active" } });
  await expectAccessible(page);
  expect((await save()).route).toEqual({ name: "Studio B" });
  expect(await stored()).toMatchObject({
    name: "Studio B",
    backup_mode: "active",
    sources: [{ name: "Spare" }],
  });

  for (let count = 0; count < 20; count++) {
    await mcp.call("update_route", { route_id, route: { protected: true, alias: String(count) } });
  }
  await button(page, "Start").click();
  await button(page, "Stop").click();
  await expectText(page.getByRole("alert")).toContain('Route "Studio B" is protected');
  await button(page, "Older").click();
  await expectText(page.getByRole("tabpanel").getByRole("listitem").last()).toContain("created the route");

  await link(page, "Edit route").click();
  await field(page, "Protected").uncheck();
  await field(page, "With no source on air, send").selectOption("A still");
  const still = { name: "still.png", mimeType: "image/png", buffer: await page.screenshot() };
  await page.locator("input[type=file]").setInputFiles(still);
  await save();
  expect(await stored()).toMatchObject({ protected: false, slate: "image" });
  await link(page, "Edit route").click();
  await button(page, "Delete route").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await page.getByText("No routes yet").waitFor();
}, 120_000);
