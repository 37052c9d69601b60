import { freeUdpPort, receiveUdp, sendPattern } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { srtListener, udpOutput } from "../../routes.ts";
import { button, errorAt, expectText, field } from "../browser.ts";
import { loseReply, sharedConsole } from "../shared-console.ts";

test("a route is cloned once, and a tag's routes start and stop with one question each", async () => {
  const { page, tool, visit } = await sharedConsole();
  const dialog = page.getByRole("dialog");
  const port = await freeUdpPort();
  // With a stream id the copy shares the port, and so binds none that this test does not hold.
  const sources = [{ ...srtListener(port), streamid: "one" }];
  const route = {
    name: "Cam 1",
    tags: ["final"],
    sources,
    destinations: [udpOutput((await receiveUdp()).port)],
  };
  const { id: route_id } = await tool("create_route", { route });
  await tool("create_route", { route: { name: "Cam 0", tags: ["final"] } });
  const statuses = async () =>
    Object.fromEntries(
      (await tool("list_routes", { tag: "final" })).map(({ name, status }) => [name, status]),
    );

  await visit(`/routes/${route_id}`);
  await button(page, "Clone").dblclick();
  const name = field(dialog, "Name of the copy");
  for (const [typed, error] of [
    ["cam 0", "Is already in use"],
    ["", "Fill this in"],
  ]) {
    await name.fill(typed);
    await name.press("Enter");
    await expect.poll(() => errorAt(name)).toBe(error);
  }
  await name.fill("Cam 2");
  await loseReply(page, "/api/tools/clone_route");
  await button(dialog, "Clone").click();
  await expectText(dialog.getByRole("alert")).toContain("did not answer");
  await button(dialog, "Clone").click();
  await page.getByRole("heading", { name: "Cam 2", level: 1 }).waitFor();
  await page.getByText("and so is disabled. Give it another, and enable it.").waitFor();
  expect(await statuses()).toEqual({ "Cam 0": "stopped", "Cam 1": "stopped", "Cam 2": "stopped" });

  await visit("/?tag=final");
  await button(page, "Start all").dblclick();
  await expectText(dialog).toMatch(/^Start 2 routes tagged "final"\?.*"Cam 0" is skipped/s);
  await button(dialog, "Start").click();
  await page.getByText("Started 2 routes").waitFor();
  await button(page, "Dismiss").click();

  // What goes on air while the question is open has not been agreed to.
  await button(page, "Stop all").click();
  await expectText(dialog).toMatch(/^Stop 2 routes/);
  sendPattern(`srt://127.0.0.1:${port}?streamid=one`);
  await expect.poll(statuses).toMatchObject({ "Cam 1": "processing" });
  await button(dialog, "Stop").click();
  await expectText(dialog).toMatch(/^Interrupt what is on air\?/);
  await button(dialog, "Cancel").click();

  await tool("update_route", { route_id: "Cam 2", route: { protected: true } });
  await button(page, "Stop all").click();
  await expectText(dialog).toMatch(/in use:\s+Route "Cam 1".*"Cam 2" is skipped. It is protected/s);
  await button(dialog, "Stop").click();
  await page.getByText("Stopped 1 route").waitFor();
  await button(page, "Dismiss").click();
  expect(await statuses()).toEqual({ "Cam 0": "stopped", "Cam 1": "stopped", "Cam 2": "starting" });

  await visit(`/routes/${route_id}`);
  await page.getByRole("tab", { name: "Who did what" }).click();
  await expectText(page.getByRole("tabpanel")).toContain(
    "admin stopped the route.\nAs part of: a start or stop of many",
  );
  await tool("update_route", { route_id: "Cam 2", route: { protected: false } });
  await tool("stop_route", { route_id: "Cam 2" });
});
