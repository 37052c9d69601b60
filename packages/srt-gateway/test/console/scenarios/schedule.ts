import { freeUdpPort } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { srtListener } from "../../routes.ts";
import { expectAccessible } from "../accessibility.ts";
import { button, errorAt, expectText, field, link } from "../browser.ts";
import { sharedConsole } from "../shared-console.ts";

test("a schedule is written in the route's form, and shown on its page and on the wall", async () => {
  const { page, tool, visit } = await sharedConsole();
  const route = { name: "Scheduled", tags: ["scheduled"], sources: [srtListener(await freeUdpPort())] };
  const { id: route_id } = await tool("create_route", { route });
  const stored = async () => (await tool("get_route", { route_id })).schedule;
  const [first, second] = [1, 2].map((number) => page.getByRole("group", { name: `Window ${number}` }));
  const summary = page.getByRole("region", { name: "Summary" });
  const card = page.getByRole("listitem").filter({ has: link(page, "Scheduled") });

  await visit(`/routes/${route_id}/edit`);
  await button(page, "Add a single window").click();
  await field(first, "Start date and time").fill("7pm");
  await field(first, "Stop").fill("1am");
  await button(page, "Add a repeating window").click();
  await field(second, "Start time").fill("6:30 pm");
  await field(second, "Stop time").fill("20:00");
  await field(second, "Days").fill("Mon to Fry");
  await field(second, "First date").fill("2099-08-01");
  await field(page, "Time zone").fill("Berlin");
  await button(page, "Save").click();
  expect(await errorAt(field(page, "Time zone"))).toContain("Did you mean Europe/Berlin?");
  await field(page, "Time zone").fill("Europe/Berlin");
  await button(page, "Save").click();
  expect(await errorAt(field(first, "Start date and time"))).toContain("Needs a date");
  expect(await errorAt(field(second, "Days"))).toContain("is not understood. Give days");
  await expectAccessible(page);
  await field(first, "Start date and time").fill("15 July 2099 7pm");
  await field(second, "Days").fill("weekdays");
  await button(page, "Save").click();
  await expectText(summary).toContain(
    "Next start: Wed 15 Jul 2099 19:00 (UTC+2). Next stop: Thu 16 Jul 2099 01:00",
  );
  expect((await stored()).windows[1]).toEqual({
    start: "18:30",
    stop: "20:00",
    days: "mon-fri",
    from: "2099-08-01",
  });

  await visit("/?tag=scheduled");
  await expectText(card).toMatch(/Starts Jul 1[56], \d\d:\d\d/);
  await tool("start_route", { route_id });
  await expectText(card).toMatch(/Stops Jul 1[56], \d\d:\d\d/);

  await visit(`/routes/${route_id}/edit`);
  expect(await field(first, "Stop").inputValue()).toBe("2099-07-16 01:00");
  for (const window of [second, first]) {
    await button(window, "Remove").click();
    await button(page.getByRole("dialog"), "Remove").click();
    await window.waitFor({ state: "detached" });
  }
  await button(page, "Save").click();
  await summary.waitFor();
  expect(await stored()).toBeUndefined();
  await tool("delete_route", { route_id });
});
