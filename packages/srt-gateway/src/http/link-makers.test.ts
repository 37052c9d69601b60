import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startTestGateway } from "../../test/gateway.ts";
import { logIn } from "../../test/rest-client.ts";

test("a preview or download link ends when its maker may no longer see the route", async () => {
  const gateway = await startTestGateway();
  const admin = await gateway.logIn();
  const made = async (api, path, body) => (await api("POST", path, body)).body.data;
  const route = { name: "Show", tags: ["news", "guest"], destinations: [{ schema: "FILE" }] };
  const { id, destinations } = await made(admin, "/api/tools/create_route", { route });
  await made(admin, "/api/tools/create_route", { route: { name: "Other", tags: ["sport"] } });
  const folder = join(gateway.dataDir, "recordings", id, destinations[0].id);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "2020-01-01T00-00-00.000Z.ts"), "0123456789");

  const linksOf = async (api) => [
    gateway.url + (await made(api, `/api/routes/${id}/preview`, {})).path,
    (await made(api, "/api/tools/list_recordings", {}))[0].url,
  ];
  async function hire(name, tag = "news") {
    const user = { name, role: "read", tags: [tag], password: "long enough" };
    const path = `/api/users/${(await made(admin, "/api/users", { user })).id}`;
    return { path, links: await linksOf(await logIn(gateway.url, user.password, name)) };
  }
  const [removed, moved, kept] = [await hire("Rem"), await hire("Mo", "guest"), await hire("Kit")];
  const reset = await hire("Res");
  const token = await gateway.tokens.create({ name: "desk", scope: "read" });
  const [{ url }] = await (await gateway.connect({ token: token.token })).data("list_recordings");
  const [ending, lasting] = [
    [...removed.links, ...moved.links, ...reset.links, url],
    [...kept.links, ...(await linksOf(admin))],
  ];
  const refusals = (links) => Promise.all(links.map(async (link) => (await fetch(link)).status === 403));
  expect(await refusals(ending)).not.toContain(true);

  await admin("DELETE", removed.path);
  await made(admin, "/api/tools/update_route", { route_id: id, route: { tags: ["news"] } });
  await admin("PUT", reset.path, { user: { password: "another one" } });
  await gateway.tokens.revoke(token.id);
  await expect.poll(() => refusals(ending)).not.toContain(false);
  expect(await refusals(lasting)).not.toContain(true);
});
