import { startSrtToolkit } from "@patchbay/srt-toolkit";
import { openSqlite } from "@patchbay/test-support";
import { expect, onTestFinished, test } from "vitest";
import { draftOf, retyped } from "./endpoint-draft.ts";
import { endpointUpdate, newEndpointFields } from "./endpoint-patch.ts";
import { emptied, filledIn, leftovers } from "./pasted-url.ts";

const caller = { id: "admin", name: "admin", scopes: ["read", "operate", "admin"] };
const SRT = (mode) => ({ schema: "SRT", mode });

/** The stored record, what is typed into its form, and what the form then shows. */
const EDITS = [
  [{ ...SRT("listener"), address: "0.0.0.0", port: 9000 }, { localaddress: "" }, { localport: "9000" }],
  [
    { ...SRT("caller"), localaddress: "10.0.0.1", localport: 9001 },
    { localaddress: "127.0.0.1" },
    { address: "10.0.0.1", port: "9001", localaddress: "127.0.0.1" },
  ],
  [
    { ...SRT("caller"), host: "far.example", port: 9002, bind_address_option: "10.0.0.1", localport: 7 },
    { port: "9003", localaddress: "" },
    { address: "far.example", port: "9003", localport: "7" },
  ],
  [
    { schema: "UDP", address: "239.1.1.1", localaddress: "127.0.0.1", port: 5000, localport: 5000 },
    { port: "5002" },
    { address: "239.1.1.1", localaddress: "127.0.0.1", port: "5002" },
  ],
  [
    { ...SRT("listener"), localport: 9004, passphrase: "0123456789", authentication: true, latency: 200 },
    { passphrase: "" },
    { localport: "9004", latency: "200" },
  ],
  [
    { ...SRT("listener"), localport: 9005, denied_list: ["::1", "10.0.0.1"], limit_access: false },
    { denied_list: ["::1"] },
    { localport: "9005", denied_list: ["::1"], limit_access: false },
  ],
];

test("a form stores what it shows, however the record was spelt", async () => {
  const toolkit = await startSrtToolkit({ db: openSqlite(), logger: console });
  onTestFinished(() => toolkit.stop());
  async function call(tool, args) {
    const outcome = await toolkit.registry.invoke(tool, args, { caller });
    expect(outcome.error).toBeUndefined();
    return outcome.data.data;
  }
  const route = await call("create_route", {
    route: { name: "A", sources: EDITS.map(([record]) => record) },
  });
  const open = async ({ id }) =>
    draftOf(await toolkit.endpointForm("source", { routeId: route.id, id, caller }));
  async function save(source, edit) {
    const stored = await open(source);
    expect(endpointUpdate(stored, stored)).toEqual({ fields: {}, clear: [], seen: {} });
    const { fields, ...how } = endpointUpdate(stored, await edit(stored));
    await call("update_source", { route_id: route.id, source_id: source.id, source: fields, ...how });
    const { schema: _, mode: __, ...values } = (await open(source)).values;
    return values;
  }
  for (const [index, [, typed, shown]] of EDITS.entries()) {
    const edit = (draft) => ({ ...draft, values: { ...draft.values, ...typed } });
    expect(await save(route.sources[index], edit)).toEqual(shown);
  }

  const secured = await call("create_source", {
    route_id: route.id,
    source: { url: "srt://a.example:1?passphrase=0123456789&streamid=key" },
  });
  const pasting = (source, url, answer) => async (draft) => {
    const stored = { routeId: route.id, id: source.id, caller };
    const form = await toolkit.endpointForm("source", stored);
    const filled = filledIn(form, draft, (await toolkit.formOfUrl("source", url, stored)).data);
    const { doubtful } = leftovers(form, filled);
    expect(doubtful.length > 0).toBe(answer !== undefined);
    return answer === "drop" ? emptied(filled, doubtful) : filled;
  };
  expect(await save(secured, pasting(secured, "srt://A.example:1?latency=300"))).toMatchObject({
    streamid: "key",
  });
  expect(await save(secured, pasting(secured, "srt://b.example:1", "keep"))).toMatchObject({
    passphrase: "[REDACTED]",
    streamid: "key",
  });
  expect(await save(secured, pasting(secured, "srt://c.example:1?streamid=new", "drop"))).toEqual({
    address: "c.example",
    port: "1",
    streamid: "new",
    latency: "300",
  });

  const pushed = await call("create_source", {
    route_id: route.id,
    source: { schema: "RTMP", path: "/live/key" },
  });
  const pull = (await toolkit.endpointForm("source")).types.find(({ title }) => title === "RTMP pull");
  const pulling = (draft) => ({
    ...retyped(draft, pull),
    values: { ...draft.values, location: "rtmp://a.example/live/key" },
  });
  expect(await save(pushed, pulling)).toEqual({ location: "rtmp://a.example/live/[REDACTED]" });
  expect(await save(pushed, pasting(pushed, "rtmp://b.example/live/new"))).toEqual({
    location: "rtmp://b.example/live/[REDACTED]",
  });

  const form = await toolkit.endpointForm("destination");
  const udp = form.types.find(({ title }) => title === "UDP");
  const draft = retyped(
    { ...draftOf(form), values: { localport: "5000", latency: "200", address: "10.0.0.5" } },
    udp,
  );
  expect(newEndpointFields(draft)).toEqual({
    enabled: true,
    schema: "UDP",
    address: "10.0.0.5",
    port: "5000",
  });

  // Whatever types are looked at in between, an address comes back as it was typed, and never as another's bind.
  const [listener, dialler] = form.types;
  const typed = {
    ...draftOf(form),
    values: { localaddress: "0.0.0.0", localport: "5000", passphrase: "0123456789" },
  };
  for (const one of form.types) {
    for (const other of form.types) {
      const away = retyped(retyped(typed, one), other);
      expect(newEndpointFields(retyped(away, listener))).toEqual(newEndpointFields(typed));
      expect(newEndpointFields(retyped(away, dialler))).toEqual({
        enabled: true,
        ...dialler.fields,
        port: "5000",
        passphrase: "0123456789",
      });
    }
  }
});
