import { expect, test } from "vitest";
import { restClient } from "../../rest-client.ts";
import { button, errorAt, expectText, field, hasFocus, link, signIn } from "../browser.ts";
import { loseReply, sharedConsole } from "../shared-console.ts";

const question = (page) => page.getByRole("dialog", { name: /\?$/ });

async function openAddToken(name) {
  const shared = await sharedConsole();
  await shared.visit("/settings/tokens");
  await button(shared.page, "Add token").click();
  await field(shared.page.getByRole("dialog"), "Name").fill(name);
  const named = async () => (await shared.gateway.tokens.list()).filter((token) => token.name === name);
  return { ...shared, named, secret: shared.page.getByRole("dialog", { name: "Copy your MCP token" }) };
}

test("a slow token cannot be cancelled unseen, and Escape or Back on its secret asks first", async () => {
  const { page, secret } = await openAddToken("Slow");
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  await page.route("**/api/tokens", (route) => held.then(() => route.continue()));
  await button(page, "Save").click();
  await expect.poll(() => button(page, "Save").getAttribute("aria-busy")).toBe("true");
  expect(await button(page, "Cancel").isDisabled()).toBe(true);
  await page.keyboard.press("Escape");
  await button(page, "Close").click();
  release();
  const shown = await secret.locator("pre").first().innerText();

  for (const leave of [() => page.keyboard.press("Escape"), () => page.evaluate(() => history.back())]) {
    await leave();
    await expect.poll(() => hasFocus(button(question(page), "Show it"))).toBe(true);
    await page.keyboard.press("Escape");
    await question(page).waitFor({ state: "detached" });
    expect(await secret.locator("pre").first().innerText()).toBe(shown);
  }
  await page.evaluate(() => history.back());
  await button(question(page), "I have copied it").click();
  await page.getByText("There is no such page.").waitFor();
});

test("a token whose reply is lost shows its secret on the next Save, or is withdrawn on Cancel", async () => {
  const { page, gateway, secret, named } = await openAddToken("Lost");
  async function saveUnanswered() {
    await loseReply(page, "/api/tokens");
    await button(page, "Save").click();
    await expectText(page.getByRole("alert")).toContain("did not answer");
  }
  await saveUnanswered();
  await button(page, "Save").click();
  const shown = await secret.locator("pre").first().innerText();
  expect((await restClient(gateway.url, shown)("GET", "/metrics")).status).toBe(200);
  expect(await named()).toHaveLength(1);
  await button(secret, "Done").click();

  await button(page, "Add token").click();
  const name = field(page.getByRole("dialog"), "Name");
  await name.fill("Lost");
  await button(page, "Save").click();
  expect(await errorAt(name)).toBe("Is already in use");
  await name.fill("Unseen");
  await saveUnanswered();
  const names = async () => (await gateway.tokens.list()).map((token) => token.name);
  expect(await names()).toContain("Unseen");
  await button(page, "Cancel").click();
  await button(question(page), "Discard").click();
  await expect.poll(names).not.toContain("Unseen");
});

test("a half-filled form outlasts Back, a link, a reload, a change of type, Remove and the end of the login", async () => {
  const { page, gateway, visit } = await sharedConsole();
  await visit("/routes/new");
  const source = page.getByRole("group", { name: "Primary source" });
  const address = field(source, "Listen address");
  await address.fill("0.0.0.0");
  await field(source, "Port").fill("9000");

  for (const leave of [
    () => page.evaluate(() => history.back()),
    () => link(page, "Cancel").click(),
    () => button(page, "Sign out").click(),
  ]) {
    await leave();
    await button(question(page), "Keep editing").click();
    expect(page.url()).toMatch(/routes\/new$/);
  }
  const [asked] = await Promise.all([
    page.waitForEvent("dialog").then((dialog) => dialog.dismiss().then(() => dialog.type())),
    page.evaluate(() => location.reload()),
  ]);
  expect(asked).toBe("beforeunload");

  for (const type of ["SRT caller", "UDP", "RTMP", "SRT listener"])
    await field(source, "Type").selectOption(type);
  await button(source, "Remove").dblclick();
  await button(question(page), "Cancel").click();
  // The second click lands on the Remove of the one that has moved up.
  await button(page, "Add a destination").click();
  await button(page.getByRole("group", { name: "Destination 1" }), "Remove").dblclick();
  await page.getByRole("group", { name: "Destination 2" }).waitFor({ state: "detached" });
  expect(await hasFocus(page.getByRole("region", { name: "Destinations" }))).toBe(true);
  expect(await page.getByRole("group", { name: "Destination 1" }).count()).toBe(1);

  await restClient(gateway.url, await page.evaluate(() => localStorage["patchbay.login"]))(
    "POST",
    "/api/logout",
  );
  await field(page, "Route name").press("Enter");
  await page.getByText("What you had open is kept for you.").waitFor();
  expect(await address.isVisible()).toBe(false);
  await signIn(page);
  await address.waitFor();
  expect([await address.inputValue(), await field(source, "Port").inputValue()]).toEqual(["0.0.0.0", "9000"]);
  expect(await page.title()).toMatch(/^New route/);

  await link(page, "Cancel").click();
  await button(question(page), "Discard").click();
  await link(page, "New route").or(link(page, "Create your first route")).first().waitFor();
});
