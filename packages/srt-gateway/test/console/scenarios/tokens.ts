import { expect, test } from "vitest";
import { restClient } from "../../rest-client.ts";
import { expectAccessible } from "../accessibility.ts";
import {
  button,
  clipboardOf,
  errorAt,
  expectText,
  field,
  hasFocus,
  openConsole,
  signIn,
} from "../browser.ts";

const DAY_MS = 86_400_000;

test("a token made in the page works on /mcp until it is deleted there", async () => {
  const { gateway, page, baseURL } = await openConsole();
  const dialog = page.getByRole("dialog");
  await page.goto("/settings/tokens");
  await signIn(page);
  expect(await page.evaluate(() => [isSecureContext, "clipboard" in navigator])).toEqual([false, false]);

  await button(page, "Add token").press("Enter");
  await field(dialog, "Name").press("Enter");
  expect(await errorAt(field(dialog, "Name"))).toBe("Fill this in");
  await expectAccessible(page);
  await field(dialog, "Name").fill("<b>Laptop</b>");
  await field(dialog, "Operate").check();
  await field(dialog, "Expires").selectOption("In 30 days");
  await field(dialog, "Name").press("Enter");

  await page.getByRole("dialog", { name: "Copy your MCP token" }).waitFor();
  expect(await hasFocus(button(dialog, "Copy token"))).toBe(true);
  await page.keyboard.press("Enter");
  const secret = await clipboardOf(page);
  expect(await dialog.locator("pre").first().innerText()).toBe(secret);
  await field(dialog, "Client").selectOption("Antigravity");
  await button(dialog, "Copy config").click();
  expect(JSON.parse(await clipboardOf(page)).mcpServers.patchbay).toMatchObject({
    serverUrl: `${baseURL}/mcp?toolsets=all`,
    headers: { Authorization: `Bearer ${secret}` },
  });
  await expectAccessible(page);
  await button(dialog, "Done").press("Enter");
  await expect.poll(() => hasFocus(button(page, "Add token"))).toBe(true);
  expect(await page.content()).not.toContain(secret);

  const row = page.getByRole("row").last();
  await expectText(row).toMatch(/^<b>Laptop<\/b>\s+Operate.*Not yet/s);
  const [stored] = await gateway.tokens.list();
  expect((Date.parse(stored.expires_at) - Date.now()) / DAY_MS).toBeCloseTo(30);
  const mcp = await gateway.connect({ token: secret });
  expect(await mcp.data("list_routes")).toEqual([]);

  await button(row, "Edit").click();
  await field(dialog, "Name").fill("Desk");
  await button(dialog, "Save").click();
  await expectText(row).toMatch(/^Desk/);
  expect(await row.innerText()).not.toContain("Not yet");
  await expectAccessible(page);

  await button(row, "Delete").click();
  await button(dialog, "Cancel").click();
  expect(await mcp.data("list_routes")).toEqual([]);
  await button(row, "Delete").click();
  await button(dialog, "Delete").click();
  await page.getByText("No tokens yet").waitFor();
  await expect.poll(() => hasFocus(page.getByRole("region", { name: "MCP tokens" }))).toBe(true);
  expect((await restClient(gateway.url, secret)("POST", "/mcp", {})).status).toBe(401);
});
