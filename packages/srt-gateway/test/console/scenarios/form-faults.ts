import { freeUdpPort, receiveUdp } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { srtListener, udpOutput } from "../../routes.ts";
import { button, errorAt, expectText, field, link, paste } from "../browser.ts";
import { loseReply, sharedConsole } from "../shared-console.ts";

const PASSPHRASE = "a-long-enough-secret";

/** A new route, and the shared page at a path under it. */
async function openRoute(route, pathOf) {
  const shared = await sharedConsole();
  const made = await shared.tool("create_route", { route });
  await shared.visit(`/routes/${made.id}/${pathOf(made)}`);
  const { page } = shared;
  async function save() {
    await button(page, "Save").click();
    await link(page, "Edit route").waitFor();
    return shared.tool("get_route", { route_id: made.id });
  }
  return { ...shared, route_id: made.id, made, save };
}
const firstSource = ({ sources }) => `sources/${sources[0].id}`;
const firstDestination = ({ destinations }) => `destinations/${destinations[0].id}`;

test("a live output that is edited to a busy port gets an error at Port, and stays as it was", async () => {
  const [port, busy] = [await freeUdpPort(), await receiveUdp()];
  const route = {
    name: "Busy",
    sources: [srtListener(await freeUdpPort())],
    destinations: [srtListener(port)],
  };
  const { page, tool, route_id, save } = await openRoute(route, firstDestination);
  await tool("start_route", { route_id });
  await field(page, "Port").fill(String(busy.port));
  await button(page, "Save").click();
  const error = await errorAt(field(page, "Port"));
  expect(error).toMatch(/in use.*Nothing was changed/);
  expect(error).not.toMatch(/bind.port|bind target/i);
  await field(page, "Port").fill(String(port));
  expect((await save()).destinations).toMatchObject([{ localport: port, state: "waiting", lock_version: 1 }]);
  await tool("stop_route", { route_id });
});

test("a pasted URL fills the fields, and a passphrase that was typed first is saved with them", async () => {
  const { page, save } = await openRoute({ name: "Pasted" }, () => "sources/new");
  await field(page, "Passphrase").fill(PASSPHRASE);
  await paste(field(page, "Paste a URL"), "srt://partner.example:7001?latency=300&mss=1400&timeout=1");
  await page.getByText(/Not applied from the URL.*timeout.*Kept as before.*: Passphrase\./).waitFor();
  const shown = ["Type", "Host", "Port", "Latency (ms)"].map((label) => field(page, label).inputValue());
  expect(await Promise.all(shown)).toEqual(["srt-caller", "partner.example", "7001", "300"]);
  await page.getByText("More options (1 set)").waitFor();
  expect((await save()).sources).toMatchObject([
    { mode: "caller", port: 7001, passphrase: "[REDACTED]", options: { mss: 1400 } },
  ]);
});

test("a new partner's URL shows what is kept, and the old one's secrets go along only when told to", async () => {
  const url = `srt://old.example:7001?passphrase=${PASSPHRASE}&streamid=old-key&latency=400`;
  const { page, save } = await openRoute({ name: "Partner", destinations: [{ url }] }, firstDestination);
  await field(page, "Paste a URL").fill("srt://new.example:7002");
  await button(page, "Save").click();
  await expectText(page.getByRole("alert")).toContain(
    "old one's: Passphrase; Stream id. Choose before you save.",
  );
  await button(page, "Remove for the new peer").click();
  await page.getByText(/Kept as before.*: Latency \(ms\)\.$/).waitFor();
  expect((await save()).destinations).toMatchObject([
    { address: "new.example", latency: 400, passphrase: null, streamid: null },
  ]);
});

test("a taken name, a loop and a mistyped number are told at their fields, in the form's words", async () => {
  const { page, tool, visit } = await openRoute({ name: "Taken" }, () => "../new");
  const port = String(await freeUdpPort());
  const [source, output] = ["Primary source", "Destination 1"].map((name) =>
    page.getByRole("group", { name }),
  );
  async function expectRefused(input, error) {
    await button(page, "Create route").click();
    await expect.poll(() => errorAt(input)).toBe(error);
    expect(await page.getByRole("alert").filter({ hasNotText: error }).count()).toBe(0);
  }
  await field(page, "Route name").fill(" taken ");
  await field(source, "Port").fill("nine");
  await field(output, "Type").selectOption("SRT caller");
  await field(output, "Host").fill("127.0.0.1");
  await field(output, "Port").fill(port);
  await expectRefused(field(page, "Route name"), "Another route has this name");
  await field(page, "Route name").fill("Loop");
  await expectRefused(field(source, "Port"), "Must be a whole number");
  await field(source, "Port").fill(port);
  await expectRefused(field(output, "Port"), 'Would make the route feed itself: "Loop" → "Loop"');

  // A program may still name two alike.
  const [, other] = [
    await tool("create_route", { route: { name: "Taken" } }),
    await tool("create_route", { route: { name: "other" } }),
  ];
  await visit(`/routes/${other.id}/edit`);
  await field(page, "Route name").fill("Taken");
  await button(page, "Save").click();
  expect(await errorAt(field(page, "Route name"))).toBe("Another route has this name");
  await field(page, "Route name").fill("Other");
  await button(page, "Save").click();
  await link(page, "Edit route").waitFor();
});

test("a save whose reply is lost makes one destination, however often it is sent", async () => {
  const { page, tool, visit, route_id, save } = await openRoute({ name: "Lost" }, () => "destinations/new");
  async function addUnanswered(type) {
    await field(page, "Type").selectOption(type);
    await loseReply(page, "/api/tools/create_destination");
    await button(page, "Save").click();
    await expectText(page.getByRole("alert")).toContain("may or may not have been saved");
  }
  await addUnanswered("HLS");
  expect((await save()).destinations).toHaveLength(1);

  await visit(`/routes/${route_id}/destinations/new`);
  await addUnanswered("Recording");
  await field(page, "Name").fill("Second thoughts");
  await button(page, "Save").click();
  await expectText(page.getByRole("alert")).toContain("Your earlier try did arrive");
  expect(await tool("list_destinations", { route_id })).toMatchObject([
    { schema: "FILE" },
    { schema: "HLS" },
  ]);
});

test("an edit that is typed back after a lost reply does not close as if nothing had been saved", async () => {
  const { page } = await openRoute({ name: "Undone", destinations: [udpOutput(5000)] }, firstDestination);
  await loseReply(page, "/api/tools/update_destination");
  await field(page, "Port").fill("5002");
  await button(page, "Save").click();
  await expectText(page.getByRole("alert")).toContain("did not answer");
  await field(page, "Port").fill("5000");
  await button(page, "Save").click();
  await expectText(page.getByRole("alert")).toContain("Your earlier try did arrive");
});

test("what two people add to and take from one list is all kept", async () => {
  const sources = [srtListener(await freeUdpPort(), { allowed_list: ["10.0.0.1"] })];
  const opened = await openRoute(
    { name: "Lists", tags: ["old", "stale"], nodes: ["a", "b"], sources },
    () => "edit",
  );
  const { page, tool, visit, route_id, made, save } = opened;
  const tags = page.getByRole("combobox", { name: "Tags" });
  await page.getByRole("combobox", { name: "Nodes that may run it" }).press("Backspace");
  await tags.press("Backspace");
  await tags.fill("mine");
  await tool("update_route", { route_id, route: { tags: ["stale", "theirs"] } });
  expect(await save()).toMatchObject({ tags: ["mine", "theirs"], nodes: ["a"] });

  await visit(`/routes/${route_id}/${firstSource(made)}`);
  await page.getByText("More options").click();
  await page.getByRole("combobox", { name: "Allowed addresses" }).fill("10.0.0.2");
  const source = { allowed_list: ["10.0.0.1", "10.0.0.3"], denied_list: ["10.0.0.4"] };
  await tool("update_source", { route_id, source_id: made.sources[0].id, source });
  expect((await save()).sources).toMatchObject([
    { allowed_list: ["10.0.0.1", "10.0.0.2", "10.0.0.3"], denied_list: ["10.0.0.4"] },
  ]);
});

test("a new route can have every type of endpoint, and a still", async () => {
  const { page, tool, visit } = await sharedConsole();
  await visit("/routes/new");
  await field(page, "Route name").fill("Every kind");
  const push = page.getByRole("group", { name: "Primary source" });
  await field(push, "Type").selectOption("RTMP");
  await field(push, "Path with stream key").fill("/live/a-long-random-key");
  const outputs = {
    RTMP: { "URL with stream key": "rtmps://far.example/app/key" },
    RTP: { "Host or multicast group": "far.example", Port: "5004" },
    Recording: { "Delete after (days)": "7" },
    HLS: { "A link lasts (hours)": "2" },
  };
  for (const [index, [type, typed]] of Object.entries(outputs).entries()) {
    if (index > 0) await button(page, "Add a destination").click();
    const output = page.getByRole("group", { name: `Destination ${index + 1}` });
    await field(output, "Type").selectOption(type);
    for (const [label, value] of Object.entries(typed)) await field(output, label).fill(value);
  }
  await field(page, "With no source on air, send").selectOption("A still");
  await button(page, "Create route").click();
  await page.getByText("Has no image yet. Choose a file for it").waitFor();
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 160, height: 90 } });
  await page.locator("input[type=file]").setInputFiles({ name: "still.png", mimeType: "image/png", buffer });
  await button(page, "Create route").click();
  await link(page, "Edit route").waitFor();
  const route = await tool("get_route", { route_id: "Every kind" });
  expect(route).toMatchObject({ slate: "image", sources: [{ schema: "RTMP" }] });
  expect(route.destinations.toSorted((a, b) => a.position - b.position)).toMatchObject([
    { location: "rtmps://far.example/app/[REDACTED]" },
    { schema: "RTP", port: 5004 },
    { options: { keep_days: 7 } },
    { options: { link_hours: 2 } },
  ]);
});
