import { expect, test } from "vitest";
import { PASSWORD, startTestGateway } from "../../test/gateway.ts";
import { restClient } from "../../test/rest-client.ts";

test("a login is told that it may do just what it is not refused", async () => {
  const gateway = await startTestGateway();
  const admin = await gateway.logIn();
  await admin("POST", "/api/tools/create_route", { route: { name: "News", tags: ["news"] } });
  const [tag] = (await admin("POST", "/api/tools/list_tags", {})).body.data;
  const tool = (name, args) => ["POST", `/api/tools/${name}`, args];

  for (const [name, role, tags, wall, may_give] of [
    ["viewer", "read", undefined, false, ["read"]],
    ["operator", "operate", ["news"], false, ["read", "operate"]],
    ["limited", "admin", ["news"], false, ["read", "operate", "admin"]],
    ["wall", "admin", undefined, true, ["read"]],
    ["chief", "admin", undefined, false, ["read", "operate", "admin"]],
  ]) {
    await admin("POST", "/api/users", { user: { name, role, tags, password: PASSWORD } });
    const login = { user: name, password: PASSWORD, wall };
    const api = restClient(
      gateway.url,
      (await restClient(gateway.url)("POST", "/api/login", { login })).body.token,
    );
    const calls = {
      manage_tokens: ["GET", "/api/tokens"],
      manage_users: ["GET", "/api/users"],
      change_password: ["PUT", "/api/me/password", {}],
      reveal_secrets: tool("get_connect_info", { route_id: "News", reveal: true }),
      control_routes: tool("control_routes", { action: "stop", tag: "news" }),
      create_route: tool("create_route", { route: { name } }),
      create_tag: tool("create_tag", { tag: { name } }),
      update_tag: tool("update_tag", { tag_id: tag.id, tag: { name: "sport" } }),
      create_interface: tool("create_interface", { interface: { name, sys_name: "lo", ip: "127.0.0.1/8" } }),
    };
    const { data: me } = (await api("GET", "/api/me")).body;
    expect(me.may_give).toEqual(may_give);
    for (const [deed, call] of Object.entries(calls))
      expect((await api(...call)).status !== 403, `${name}: ${deed}`).toBe(me.may.includes(deed));
  }
});
