import { scopesFor } from "@patchbay/srt-toolkit";
import { freeUdpPort, LOOPBACK_INTERFACE, receiveUdp, sendPattern } from "@patchbay/test-support";
import { expect } from "vitest";
import { srtListener, udpOutput } from "../routes.ts";

/** In every name that a limited caller must never read. No picture in base64 can hold it by chance. */
export const MARK = "hidden_mark";
export const ADMIN = { id: "token:1", name: "engineer", scopes: scopesFor("admin") };
export const LIMITED = { id: "token:2", name: "freelancer", scopes: scopesFor("admin"), tags: ["news"] };

export function toolsOf({ toolkit }, caller) {
  const invoke = (name, args = {}) => toolkit.registry.invoke(name, args, { caller });
  async function data(name, args?) {
    const outcome = await invoke(name, args);
    if (!outcome.ok) throw new Error(`${name} failed: ${outcome.error.message}`);
    return outcome.data.data;
  }
  return { invoke, data };
}

/** One route of the tag "news" beside hidden ones: on air, stopped, deleted and retagged. `fields` are every route's. */
export async function stage(gateway, fields = {}) {
  const admin = toolsOf(gateway, ADMIN);
  const create = (route) => admin.data("create_route", { route: { ...fields, ...route } });
  const [shared, taker] = [await freeUdpPort(), await receiveUdp()];
  const passphrase = `${MARK}-passphrase`;
  const live = await create({
    name: `${MARK} live`,
    tags: [`${MARK} tag`],
    sources: [srtListener(shared, { name: `${MARK} camera`, streamid: `${MARK}-id`, passphrase })],
    destinations: [
      { ...udpOutput(taker.port), name: `${MARK} taker` },
      { schema: "FILE", name: `${MARK} archive` },
    ],
  });
  const own = await create({
    name: "Cam",
    tags: ["news"],
    sources: [srtListener(shared, { streamid: "cam" })],
  });
  const stopped = [
    await create({ name: "Cam" }),
    await create({ name: `${MARK} twin` }),
    await create({ name: `${MARK} twin` }),
  ];
  const former = async (name) =>
    create({ name, tags: ["news"], sources: [srtListener(await freeUdpPort())] });
  const [deleted, retagged] = [await former(`${MARK} deleted`), await former(`${MARK} retagged`)];
  for (const { id } of [live, own, deleted, retagged]) await admin.data("start_route", { route_id: id });
  await admin.data("delete_route", { route_id: deleted.id });
  await admin.data("update_route", { route_id: retagged.id, route: { tags: [`${MARK} tag`] } });
  const alias = await admin.data("create_interface", {
    interface: { name: "inside", sys_name: LOOPBACK_INTERFACE, ip: "127.0.0.1" },
  });

  sendPattern(`srt://127.0.0.1:${shared}?streamid=${MARK}-id&passphrase=${passphrase}`);
  sendPattern(`srt://127.0.0.1:${shared}?streamid=${MARK}-mistyped`);
  await expect.poll(() => admin.data("list_recordings")).not.toEqual([]);
  await expect.poll(async () => (await admin.data("get_fleet_health")).unknown_callers).not.toEqual([]);
  await expect
    .poll(async () => (await admin.data("get_route_analytics", { route_id: live.id })).points)
    .not.toEqual([]);

  const tag = (await admin.data("list_tags")).find(({ name }) => name.includes(MARK));
  const [connection] = (await admin.data("list_connections", { route_id: live.id })).connections;
  const hidden = [live, ...stopped, deleted, retagged];
  const ids = [tag, ...hidden.flatMap((route) => [route, ...route.sources, ...route.destinations])].map(
    ({ id }) => id,
  );

  /** All that a limited caller must leave as it is. */
  async function state() {
    const views = (await gateway.toolkit.control.views()).filter(({ route }) => ids.includes(route.id));
    const routes = views.map(({ route, node, live }) => ({
      ...route,
      node,
      peers: live?.sources.flatMap(({ connections }) => connections.map(({ id }) => id)),
    }));
    const nodes = (await admin.data("list_nodes")).map(({ host, draining }) => ({ host, draining }));
    return {
      routes,
      nodes,
      tags: await admin.data("list_tags"),
      aliases: await admin.data("list_interfaces"),
    };
  }
  return { admin, own, live, deleted, retagged, tag, alias, connection, ids, shared, taker, state };
}
