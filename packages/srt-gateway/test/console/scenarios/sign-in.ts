import { expect, test } from "vitest";
import { restClient } from "../../rest-client.ts";
import { expectAccessible } from "../accessibility.ts";
import { button, expectText, link, openConsole, signIn } from "../browser.ts";

test("a person signs in, is shown what to do first, and signs out", async () => {
  const { gateway, page } = await openConsole();
  const api = async () => restClient(gateway.url, await page.evaluate(() => localStorage["patchbay.login"]));
  await page.goto("/");
  await signIn(page, "not the password");
  await expectText(page.getByRole("alert")).toBe("Invalid username or password");
  await expectAccessible(page);

  await signIn(page);
  await link(page, "Create your first route").waitFor();
  await expectAccessible(page);

  await button(page, "Use the dark theme").click();
  await page.goto("/routes/no-such-route");
  await page.getByText("There is no such route.").waitFor();
  expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe("dark");

  await (await api())("POST", "/api/logout");
  await expectText(page.getByRole("alert")).toBe("Your session has ended. Sign in again.");

  await signIn(page);
  await button(page, "Sign out").waitFor();
  const signedIn = await api();
  expect((await signedIn("GET", "/api/tokens")).status).toBe(200);
  await button(page, "Sign out").click();
  await button(page, "Sign in").waitFor();
  await expect.poll(async () => (await signedIn("GET", "/api/tokens")).status).toBe(403);

  // On a stalled link, the login is forgotten before the gateway has heard.
  await signIn(page);
  await page.route("**/api/logout", () => {});
  await button(page, "Sign out").click();
  await button(page, "Sign in").waitFor();
  expect(await page.evaluate(() => localStorage["patchbay.login"])).toBeUndefined();
  await expectText(page.getByRole("alert")).toContain("the gateway could not be told");
});
