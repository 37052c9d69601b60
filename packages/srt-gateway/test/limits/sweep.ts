import { randomUUID } from "node:crypto";
import { freeUdpPort } from "@patchbay/test-support";
import { srtListener, udpOutput } from "../routes.ts";
import { MARK, toolsOf } from "./stage.ts";

/** Arguments, by their names, that are aimed at a route. */
function aimedAt(route, { tag, alias, connection }, port) {
  const [source, destination] = [route.sources[0]?.id, route.destinations[0]?.id];
  return {
    route_id: route.id,
    route_ids: [route.id],
    name: route.name,
    source_id: source,
    source_ids: [source],
    endpoint_id: source,
    endpoint_ids: source,
    destination_id: destination,
    connection_id: connection.connection_id,
    interface_id: alias.id,
    node_id: route.id,
    node: route.placed_on,
    tag: route.tags[0],
    tag_id: route.tags.includes(tag.name) ? tag.id : undefined,
    routes: [{ name: route.name }],
    prune: true,
    action: "restart",
    reveal: true,
    column: "category",
    source: srtListener(port),
    destination: udpOutput(port),
    interface: { name: "outside", sys_name: "eth9", ip: "127.0.0.2" },
    route: { name: route.name },
  };
}

/** Where an argument's name does not say what a tool takes. */
const SPECIAL = {
  create_tag: ({ tag = "other" }) => ({ tag: { name: tag } }),
  update_tag: () => ({ tag: { name: "renamed" } }),
  update_source: () => ({ source: { name: "renamed" } }),
  update_destination: () => ({ destination: { name: "renamed" } }),
  // Without a stored passphrase to stand for it is refused at once, where a probe would wait.
  test_route_source: ({ source_id, source }) => ({
    route: { ...source, id: source_id, passphrase: "[REDACTED]" },
  }),
};

function anyValueOf(schema) {
  const [first] = schema.anyOf ?? [schema];
  return (
    first.const ?? first.enum?.[0] ?? { array: [], object: {}, boolean: true, integer: 1 }[first.type] ?? "x"
  );
}

/** A tool's required arguments alone, and then with every other that can be aimed. */
function argumentsFor(tool, aimed) {
  const { properties = {}, required = [] } = tool.inputJsonSchema;
  const values = { ...aimed, ...SPECIAL[tool.name]?.(aimed) };
  const least = Object.fromEntries(
    required.map((name) => [name, values[name] ?? anyValueOf(properties[name])]),
  );
  const optional = Object.keys(properties).filter((name) => !(name in least) && values[name] !== undefined);
  const each = optional.map((name) => ({ ...least, [name]: values[name] }));
  return [least, ...each, Object.assign({}, least, ...each)];
}

const UUID = /[0-9a-f]{8}-[0-9a-f-]{27}/g;
const TIME = /\d{4}-\d\d-\d\d[T ][\d:.]+|\d\d:\d\d:\d\d/g;

/**
 * Calls every tool that is registered, aimed at the caller's own routes and at hidden ones, and lists what is wrong:
 * a mark or a hidden id in an answer, or an answer that differs from the one for something that never existed.
 */
export async function sweep(gateway, staged, caller, only = (_tool) => true) {
  const { admin, live, deleted, retagged, ids } = staged;
  const { invoke } = toolsOf(gateway, caller);
  const ghosts = new Map([[MARK, "absent_mark"], ...ids.map((id) => [id, randomUUID()])]);
  const hiddenWords = new RegExp([...ghosts.keys()].join("|"), "g");
  const ghostly = (text) => text.replace(hiddenWords, (word) => ghosts.get(word));
  const routeIds = async () => (await gateway.toolkit.control.views()).map(({ route }) => route.id);
  const staying = new Set(await routeIds());
  const [port, sparePort] = [await freeUdpPort(), await freeUdpPort()];
  const faults = new Set();

  async function callOf(tool, text) {
    const isWrite = tool.capabilities.writesFs;
    const args = JSON.parse(text);
    // A write gets a route of its own to spoil.
    if (isWrite && args.route_id === staged.own.id) {
      const route = { name: "Spare", tags: ["news"], sources: [srtListener(sparePort, { enabled: false })] };
      args.route_id = (await admin.data("create_route", { route })).id;
    }
    if (isWrite && args.prune) args.routes = [...args.routes, { name: staged.own.name }];
    const outcome = await invoke(tool.name, args);
    for (const id of isWrite && (outcome.ok || args.route_id !== JSON.parse(text).route_id)
      ? await routeIds()
      : [])
      if (!staying.has(id)) await admin.data("delete_route", { route_id: id });
    return { code: outcome.error?.code, text: JSON.stringify(outcome) };
  }

  const targets = [
    staged.own,
    live,
    deleted,
    retagged,
    { ...live, id: live.name },
    { ...live, id: `${MARK} twin` },
    { ...live, id: staged.own.id },
  ];
  for (const tool of gateway.toolkit.registry.registered().filter(only)) {
    const calls = targets.flatMap((route) => argumentsFor(tool, aimedAt(route, staged, port)));
    let isReached = false;
    for (const text of new Set(calls.map((args) => JSON.stringify(args)))) {
      const plain = await callOf(tool, ghostly(text));
      isReached ||= plain.code !== "invalid_arguments";
      if (plain.code === "internal") faults.add(`${tool.name} fails`);
      if (plain.text !== ghostly(plain.text)) faults.add(`${tool.name} leaks`);
      if (text === ghostly(text)) continue;
      const comparable = (answer) => ghostly(answer.text).replace(UUID, "id").replace(TIME, "time");
      const aimed = comparable(await callOf(tool, text));
      // A route of the caller's own may have changed between the two.
      if (aimed !== comparable(plain) && aimed !== comparable(await callOf(tool, ghostly(text))))
        faults.add(`${tool.name} tells hidden from missing`);
    }
    if (!isReached) faults.add(`${tool.name} needs arguments that the sweep cannot make up`);
  }
  return [...faults];
}
