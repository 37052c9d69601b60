import { freeUdpPort } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { logIn } from "../../rest-client.ts";
import { srtListener } from "../../routes.ts";
import { smallTargets } from "../accessibility.ts";
import { button, errorAt, expectText, field, link, openPage, signIn } from "../browser.ts";
import { loseReply, sharedConsole } from "../shared-console.ts";

const PASSWORD = "the password of Robin";
const CONTROLS = ["Stop", "Restart", "Send test signal", "Clone", "Edit route", "Add source", "Edit"];

test("a phone shows what its login may use, follows a change of role, and as a wall makes no refused call", async () => {
  const { baseURL, gateway, api, tool } = await sharedConsole();
  const source = { ...srtListener(await freeUdpPort()), passphrase: "a long passphrase" };
  const { id: route_id } = await tool("create_route", {
    route: { name: "Rink", tags: ["ice"], sources: [source] },
  });
  await tool("start_route", { route_id });
  const user = { name: "Robin", password: PASSWORD, role: "admin", tags: ["ice"] };
  const { id } = (await api("POST", "/api/users", { user })).body.data;

  const page = await openPage(baseURL, { hasTouch: true, viewport: { width: 360, height: 740 } });
  const refused = [];
  page.on("response", (response) => response.status() === 403 && refused.push(response.url()));
  const [main, dialog] = [page.getByRole("main"), page.getByRole("dialog")];
  const go = (path) => page.evaluate((to) => history.pushState(null, "", to), path);
  const tabs = () => page.getByRole("navigation", { name: "Settings" }).getByRole("link").allInnerTexts();
  async function controls() {
    const shown = await main.locator("a, button").allInnerTexts();
    return CONTROLS.filter((name) => shown.includes(name));
  }
  const become = (role) => api("PUT", `/api/users/${id}`, { user: { role } });

  await page.goto("/settings/users");
  await signIn(page, PASSWORD, "robin");
  await link(page, "Signed in as Robin Admin").waitFor();
  await button(page, "Add user").tap();
  await field(dialog, "Name").fill("Half typed");
  expect(await field(dialog, "All routes").count()).toBe(0);
  expect(await smallTargets(page)).toEqual([]);
  await become("operate");
  await page.getByText("you can no longer save this").waitFor();
  expect(await field(dialog, "Name").inputValue()).toBe("Half typed");
  await button(dialog, "Cancel").tap();
  await button(dialog, "Discard").tap();
  await expect.poll(tabs).toEqual(["MCP tokens", "Account", "Who did what"]);

  await link(page, "MCP tokens").tap();
  await button(page, "Add token").tap();
  await field(dialog, "Operate").waitFor();
  expect(await field(dialog, "Admin").count()).toBe(0);
  await button(dialog, "Cancel").tap();

  await link(page, "Account").tap();
  await button(page, "Change password").tap();
  await field(dialog, "Current password").fill("a wrong guess");
  await field(dialog, "New password").fill("a better password");
  await button(dialog, "Save").tap();
  expect(await errorAt(field(dialog, "New password again"))).toBe("Differs from the new password");
  await field(dialog, "New password again").fill("a better password");
  await button(dialog, "Save").tap();
  expect(await errorAt(field(dialog, "Current password"))).toBe("Is wrong");
  expect(await smallTargets(page)).toEqual([]);
  await field(dialog, "Current password").fill(PASSWORD);
  await loseReply(page, "/api/me/password");
  await button(dialog, "Save").tap();
  await expectText(dialog.getByRole("alert")).toContain("did not answer");
  await button(dialog, "Save").tap();
  await page.getByText("Your password is changed.").waitFor();
  await logIn(gateway.url, "a better password", "Robin");

  await go(`/routes/${route_id}`);
  await expect.poll(controls).toEqual(["Stop", "Restart", "Send test signal"]);
  await become("admin");
  await expect.poll(controls).toEqual(CONTROLS);

  await button(page, "Sign out").tap();
  await page.getByText("This screen is a wall").tap();
  refused.length = 0;
  await signIn(page, "a better password", "Robin");
  await link(page, "Signed in as Robin Wall").waitFor();
  await button(page, "Connect info").tap();
  await dialog.getByRole("tabpanel").waitFor();
  expect([await controls(), await dialog.getByRole("switch").count()]).toEqual([[], 0]);
  for (const path of [
    "/routes/new",
    "/settings/tokens",
    `/routes/${route_id}/sources/new`,
    "/settings/users",
  ]) {
    await go("/nowhere");
    await page.getByText("There is no such page.").waitFor();
    await go(path);
    await page.getByText("A wall only watches.").waitFor();
  }
  await link(page, "Settings").tap();
  await expect.poll(tabs).toEqual(["Account", "Who did what"]);
  expect(await main.getByRole("button").count()).toBe(0);
  await go("/?tag=ice");
  await link(page, "Rink").waitFor();
  expect(await main.innerText()).not.toMatch(/Start all|Stop all|New route/);
  expect(refused).toEqual([]);
  await tool("delete_route", { route_id });
});
