import { freeUdpPort, receiveUdp, sendPattern } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { srtListener, udpOutput } from "../../routes.ts";
import { smallTargets } from "../accessibility.ts";
import { button, expectText, field, openPage, signIn } from "../browser.ts";
import { sharedConsole } from "../shared-console.ts";

test("a double click opens a dialog and leaves it open, and a token expires on the page", async () => {
  const { page, gateway, tool, visit } = await sharedConsole();
  const dialog = page.getByRole("dialog");
  async function expectOpens(opener, title) {
    await opener.dblclick();
    await expectText(dialog.getByRole("heading")).toMatch(title);
    await button(dialog, "Cancel").click();
    await dialog.waitFor({ state: "detached" });
  }

  const ports = [await freeUdpPort(), await freeUdpPort()];
  const sources = ports.map((port) => srtListener(port));
  const route = { name: "Twice", sources, destinations: [udpOutput((await receiveUdp()).port)] };
  const { id: route_id } = await tool("create_route", { route });
  await tool("start_route", { route_id });
  sendPattern(`srt://127.0.0.1:${ports[0]}`);

  await gateway.tokens.create({ name: "Brief", expires: "1h" });
  await visit("/settings/tokens");
  const row = page.getByRole("row", { name: /Brief/ });
  await expectOpens(button(page, "Add token"), /Add token/);
  await expectOpens(button(row, "Edit"), /Rename/);
  await expectOpens(button(row, "Delete"), /Delete/);
  expect(await row.innerText()).not.toContain("Expired");
  await page.evaluate(() => {
    const { now } = Date;
    Date.now = () => now() + 3_601_000;
    window.restoreClock = () => Object.assign(Date, { now });
  });
  await expectText(row).toContain("Expired");
  await page.evaluate(() => void window.restoreClock());

  await expect.poll(async () => (await tool("get_route", { route_id })).status).toBe("processing");
  await visit(`/routes/${route_id}`);
  await expectOpens(button(page, "Stop"), /Interrupt/);
  await expectOpens(button(page, "Switch to this"), /Interrupt|Switch/);
  await tool("stop_route", { route_id });
});

test("a phone that blocks storage is told so, can sign in, and gets targets that a finger can hit", async () => {
  const { baseURL } = await sharedConsole();
  const page = await openPage(baseURL, { hasTouch: true, viewport: { width: 360, height: 740 } });
  await page.addInitScript(() =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Access is denied for this document.", "SecurityError");
      },
    }),
  );
  await page.goto("/routes/new");
  await expectText(page.getByRole("alert")).toContain("This browser blocks storage");
  expect(await smallTargets(page)).toEqual([]);
  await signIn(page);
  await page.getByText("More options").first().tap();
  await page.getByRole("combobox", { name: "Tags" }).fill("sport");
  await field(page, "Route name").tap();
  expect(await smallTargets(page)).toEqual([]);

  await page.evaluate(() => history.pushState(null, "", "/settings/tokens"));
  await button(page, "Add token").tap();
  await field(page, "Expires").waitFor();
  expect(await smallTargets(page)).toEqual([]);
});
