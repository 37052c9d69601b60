import { expect, test } from "vitest";
import { PASSWORD, startTestGateway } from "../../gateway.ts";
import { logIn } from "../../rest-client.ts";
import { oauthByHand } from "../../sign-in/oauth-by-hand.ts";
import { expectAccessible } from "../accessibility.ts";
import { button, errorAt, expectText, field, hasFocus, link, openPage, signIn } from "../browser.ts";
import { loseReply, sharedConsole } from "../shared-console.ts";

const tagsOf = (dialog) => dialog.getByRole("combobox", { name: "Tags" });

async function addTag(dialog, tag) {
  await tagsOf(dialog).fill(tag);
  await tagsOf(dialog).press("Enter");
  await dialog.getByRole("heading").click();
}

test("an admin adds, edits and removes a user, with nothing lost or made twice, and it is all on record", async () => {
  const { page, gateway, api, tool, visit } = await sharedConsole();
  for (const name of ["golf", "polo", "judo"]) await tool("create_tag", { tag: { name } });
  const stored = async () =>
    (await api("GET", "/api/users")).body.data.filter(({ name }) => name === "jo_ann");
  const dialog = page.getByRole("dialog");
  const row = page.getByRole("row", { name: /jo_ann/ });
  async function saveUnanswered(path) {
    await loseReply(page, path);
    await button(dialog, "Save").click();
    await expectText(dialog.getByRole("alert")).toContain("did not answer");
  }

  await visit("/settings/users");
  await button(page, "Add user").dblclick();
  await field(dialog, "Name").fill("Admin");
  await field(dialog, "Password").fill("short");
  await field(dialog, "Operate").check();
  await field(dialog, "Only those with certain tags").check();
  await button(dialog, "Save").click();
  expect(await errorAt(tagsOf(dialog))).toContain("name at least one tag");
  await addTag(dialog, "golf");
  await button(dialog, "Save").click();
  expect(await errorAt(field(dialog, "Name"))).toBe("Is already in use");
  await field(dialog, "Name").fill("jo_ann");
  await page.keyboard.press("Enter");
  expect(await errorAt(field(dialog, "Password"))).toBe("Must be 8 to 256 characters long");
  await expectAccessible(page);
  await field(dialog, "Password").fill("the first password");
  await page.keyboard.press("Escape");
  await button(dialog, "Keep editing").click();
  await saveUnanswered("/api/users");
  await button(dialog, "Save").click();
  await dialog.waitFor({ state: "detached" });
  await expectText(row).toMatch(/Operate\s+golf/);
  const [{ id }, ...twins] = await stored();
  expect(twins).toEqual([]);

  await button(row, "Edit").click();
  await addTag(dialog, "polo");
  await api("PUT", `/api/users/${id}`, { user: { role: "read", tags: ["golf", "judo"] } });
  await button(dialog, "Save").click();
  await expectText(row).toMatch(/Read\s+golf\s+judo\s+polo/);

  // Going back to the old role after a lost reply must not close as if that were stored.
  await button(row, "Edit").click();
  await field(dialog, "Admin").check();
  await saveUnanswered(`/api/users/${id}`);
  await field(dialog, "Read").check();
  await button(dialog, "Save").click();
  await expectText(dialog.getByRole("alert")).toContain("Your earlier try did arrive");
  await button(dialog, "Cancel").click();

  await button(row, "Set password").click();
  await button(dialog, "Save").click();
  expect(await errorAt(field(dialog, "New password"))).toBe("Fill this in");
  await field(dialog, "New password").fill("the second password");
  await page.keyboard.press("Enter");
  await page.getByText("jo_ann has a new password.").waitFor();
  await button(page, "Dismiss").click();
  const jo = await logIn(gateway.url, "the second password", "jo_ann");
  await jo("POST", "/api/tokens", { token: { name: "Her laptop" } });
  await jo("POST", "/api/tools/create_tag", { tag: { name: "chess" } });

  await button(row, "Remove").click();
  await expectText(dialog).toMatch(/These tokens end too:\s+Her laptop/);
  await button(dialog, "Remove").click();
  await expect.poll(() => hasFocus(page.getByRole("region", { name: "Users" }))).toBe(true);
  expect([await stored(), (await jo("GET", "/api/me")).status]).toEqual([[], 403]);

  await link(page, "Who did what").click();
  for (const told of [
    'admin added the user "jo_ann".\nRole: Operate · Tags: golf',
    'admin set a new password for "jo_ann".',
    /Refused\s+jo_ann tried to create a tag.\sThat is beyond their tags./,
    'admin deleted the token "Her laptop".',
  ])
    await expectText(page.getByRole("region", { name: "Who did what" })).toMatch(told);
});

test("a token is limited to tags, and an assistant's grant is shown and revoked beside it", async () => {
  const gateway = await startTestGateway({ signIn: true });
  const origin = `http://127.0.0.1:${gateway.port}`;
  const [oauth, page, api] = [oauthByHand(origin), await openPage(origin), await gateway.logIn()];
  const grant = await oauth.signIn({ password: PASSWORD, scope: "operate" });
  for (const name of ["golf", "polo"])
    await api("POST", "/api/tools/create_route", { route: { name, tags: [name] } });
  const dialog = page.getByRole("dialog");
  await page.goto("/settings");
  await signIn(page);

  await button(page, "Add token").click();
  await field(dialog, "Name").fill("Crew");
  await field(dialog, "Only those with certain tags").check();
  await addTag(dialog, "Golf");
  await button(dialog, "Save").click();
  expect(await errorAt(tagsOf(dialog))).toContain('Did you mean "golf"?');
  await tagsOf(dialog).press("Backspace");
  await addTag(dialog, "golf");
  await button(dialog, "Save").click();
  const crew = await gateway.connect({ token: await dialog.locator("pre").first().innerText() });
  expect(await crew.data("list_routes")).toMatchObject([{ name: "golf" }]);
  await button(dialog, "Done").click();
  await expectText(page.getByRole("row", { name: /Crew/ })).toMatch(/Read\s+golf\s+admin/);

  const row = page.getByRole("row", { name: /Helper for admin/ });
  await expectText(row).toMatch(/Granted to assistant.test\s+Operate\s+All\s+admin/);
  expect((await oauth.mcp(grant)).status).toBe(200);
  await button(row, "Revoke").click();
  await button(dialog, "Revoke").click();
  await row.waitFor({ state: "detached" });
  expect((await oauth.mcp(grant)).status).toBe(401);
});
