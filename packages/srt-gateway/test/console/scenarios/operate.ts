import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { freeTcpPort, freeUdpPort, sendPattern, startProgram } from "@patchbay/test-support";
import { expect, onTestFinished, test } from "vitest";
import { startTestGateway } from "../../gateway.ts";
import { srtListener, udpOutput } from "../../routes.ts";
import { toolsOf } from "../../show.ts";
import { expectAccessible } from "../accessibility.ts";
import { button, expectText, field, LAN_HOST, link, openConsole, signIn } from "../browser.ts";

const RAW_KEY = /[a-z]_[a-z]|at position/;

/** One encoder, heard at each port in the set that it returns. */
async function startFeed(ports) {
  const to = new Set(ports);
  const socket = createSocket("udp4", (datagram) => {
    for (const port of to) socket.send(datagram, port, "127.0.0.1");
  });
  await once(socket.bind(0, "127.0.0.1"), "listening");
  onTestFinished(() => void socket.close());
  sendPattern(`udp://127.0.0.1:${socket.address().port}?pkt_size=1316`);
  return to;
}

async function unknownAddresses({ page, gateway }) {
  expect((await page.goto("/login")).status()).toBe(404);
  await signIn(page);
  await page.getByRole("heading", { name: "Not found" }).waitFor();
  expect((await page.goto("/foo/bar")).headers()["content-security-policy"]).toContain("default-src 'none'");
  await page.getByRole("heading", { name: "Not found" }).waitFor();
  expect(await (await fetch(`${gateway.url}/foo`)).json()).toEqual({ error: "Not found" });
}

async function filteredWall({ page, tool }) {
  const port = await freeUdpPort();
  const news = await tool("create_route", {
    route: { name: "News", tags: ["news"], sources: [srtListener(port)] },
  });
  await tool("start_route", { route_id: news.id });
  const endings = ["1", "8", "87", "87 backup"];
  for (const ending of endings)
    await tool("create_route", {
      route: { name: `Premier League matchday feed ${ending}`, tags: ["sport"] },
    });

  await page.goto("/?layout=compact");
  await expect.poll(() => page.title()).toBe("1 down · Routes · Patchbay");
  await field(page, "Filter by tag").selectOption("sport");
  await expect.poll(() => page.title()).toBe("Routes: sport · Patchbay");
  const wholeWords = await page.getByRole("link", { name: /^Premier/ }).evaluateAll((links) =>
    links.map((one) =>
      [...one.children]
        .filter(
          (part) =>
            part.scrollWidth <= part.clientWidth &&
            part.getBoundingClientRect().right <= one.getBoundingClientRect().right + 1,
        )
        .map((part) => part.textContent)
        .join(""),
    ),
  );
  expect(wholeWords).toEqual(endings);
  await link(page, "Premier League matchday feed 8").click();
  await page.reload();
  await link(page.getByRole("main"), "Routes").click();
  expect(new URL(page.url()).search).toBe("?tag=sport&layout=compact");
  return news;
}

async function testSignal({ page }, { id }) {
  await page.goto(`/routes/${id}`);
  await expectText(page.getByRole("region", { name: "Summary" })).toMatch(
    /Source 1: Nobody has connected yet.*its connect info, and/s,
  );
  expect(await page.getByRole("main").innerText()).not.toMatch(RAW_KEY);
  await button(page, "Send test signal").click();
  await field(page, "For").selectOption("5 min");
  await button(page, "Send").click();
  await page.getByText("A test signal is on air.").waitFor();
  await link(page.getByRole("navigation"), "Routes").click();
  await button(page, "1 Test signal").waitFor();
  await button(page, "0 Down").waitFor();
  expect(await page.title()).toBe("Routes · Patchbay");
  await link(page, "News").click();
  await button(page, "End test signal").click();
  await button(page, "Send test signal").waitFor();
  await page.getByRole("tab", { name: "Who did what" }).click();
  await expectText(page.getByRole("tabpanel")).toMatch(/admin started the test signal.\s+For: 5 min/);
}

async function pictureAfterOutage({ page, tool }, { id: route_id }, feed) {
  const card = page.getByRole("listitem").filter({ hasText: "Show" });
  await link(page.getByRole("navigation"), "Routes").click();
  await card.getByRole("img", { name: "On air on" }).waitFor();
  const ports = [...feed];
  // From now on the next keyframe is long in coming.
  await page.route("**/get_thumbnail", () => {});
  await tool("get_thumbnail", { route_id });
  feed.clear();
  await card.getByText("No signal").waitFor();
  const backAt = Date.now();
  for (const port of ports) feed.add(port);
  await card.getByText("No signal").waitFor({ state: "detached" });
  expect(await card.getByRole("img", { name: "On air on" }).count()).toBe(0);
  expect(Date.parse((await tool("get_thumbnail", { route_id })).taken_at)).toBeGreaterThan(backAt);
  await page.unroute("**/get_thumbnail");
  await link(page, "Show").click();
}

async function switchWithReturn({ page, tool }, { id: route_id, sources }) {
  await tool("switch_route_source", { route_id, source_id: sources[0].id });
  await tool("update_route", {
    route_id,
    route: { backup_mode: "active", backup_primary_stable_ms: 90_000 },
  });
  await page.getByText("With return", { exact: true }).waitFor();
  await button(page.getByRole("article", { name: "Spare" }), "Switch to this").click();
  await expectText(page.getByRole("dialog")).toContain(
    'It will return to "Main" by itself, once that has been stable for 1 min 30 s.',
  );
  await button(page, "Switch").click();
  await page.getByText('the route will return to its source "Main"').waitFor();
}

async function disconnecting({ page }, port) {
  const taker = startProgram("srt-live-transmit", [
    "-q",
    "-a:no",
    `srt://127.0.0.1:${port}`,
    `udp://127.0.0.1:${await freeUdpPort()}`,
  ]);
  const disconnect = page.getByRole("button", { name: /^Disconnect 127/ });
  await disconnect.waitFor();
  await expectAccessible(page);
  await disconnect.click();
  await expectText(page.getByRole("dialog")).toMatch(/disconnect 127.* from its destination "Partner"/);
  await button(page, "Go ahead").click();
  await taker.exited;
  await disconnect.waitFor({ state: "detached" });
  await page.getByRole("tab", { name: "Who did what" }).click();
  await expectText(page.getByRole("tabpanel")).toMatch(
    /disconnected a peer.*Failover: With return · Return once stable for \(ms\): 90000/s,
  );
  expect(await page.getByRole("tabpanel").innerText()).not.toMatch(RAW_KEY);
}

async function recordings({ page }) {
  await link(page.getByRole("main"), "Recordings").click();
  const row = page.getByRole("row", { name: /Show/ }).last();
  await expectText(row).toMatch(/Destination "Archive".*\d [kM]B/s);
  await expectAccessible(page);
  const [download] = await Promise.all([page.waitForEvent("download"), row.getByRole("link").click()]);
  expect(download.suggestedFilename()).toMatch(/^Show_.*\.ts$/);
  const bytes = await readFile(await download.path());
  expect([bytes[0], bytes[188], bytes[376]]).toEqual([0x47, 0x47, 0x47]);
  await field(page, "Filter by route").selectOption("News");
  await page.getByText("No recording matches.").waitFor();
}

async function oneMachine({ page }) {
  await link(page, "Nodes").click();
  await expectText(page.getByRole("main")).toMatch(
    /runs on one machine.*Up.*CPU\s+\d+ %.*6 routes, 2 started/s,
  );
  expect(await page.getByRole("button", { name: /Move|Drain/ }).count()).toBe(0);
  await link(page, "Show").click();
}

async function feedNotBack({ page, tool, gateway }, { id: route_id }, feed) {
  const summary = page.getByRole("region", { name: "Summary" });
  feed.clear();
  await tool("restart_route", { route_id });
  await expectText(summary).toContain("Its feed has not come back.");
  await gateway.stop();
  await page.getByText("Lost contact").waitFor();
  await startTestGateway({ port: gateway.port, dataDir: gateway.dataDir, allowedHosts: [LAN_HOST] });
  await expectText(summary).toMatch(/Its feed has not come back.\s+The route was on air until/);
  await link(page.getByRole("navigation"), "Routes").click();
  await expectText(page.getByRole("listitem").filter({ hasText: "News" })).toContain(
    "Nobody has connected yet.",
  );
}

test("an engineer's day: the wall, a test signal, a switch, a caller, recordings and a restart", async () => {
  const opened = await openConsole({ port: await freeTcpPort() });
  const desk = { ...opened, tool: await toolsOf(opened.gateway.url) };
  await unknownAddresses(desk);
  await testSignal(desk, await filteredWall(desk));

  const [main, spare, output] = await Promise.all([0, 1, 2].map(freeUdpPort));
  const sources = [
    { ...udpOutput(main), name: "Main" },
    { ...udpOutput(spare), name: "Spare" },
  ];
  const destinations = [srtListener(output, { name: "Partner" }), { schema: "FILE", name: "Archive" }];
  const show = await desk.tool("create_route", {
    route: { name: "Show", sources, destinations, backup_mode: "disabled" },
  });
  await desk.tool("start_route", { route_id: show.id });
  const feed = await startFeed([main, spare]);
  await pictureAfterOutage(desk, show, feed);
  await switchWithReturn(desk, show);
  await disconnecting(desk, output);
  await recordings(desk);
  await oneMachine(desk);
  await feedNotBack(desk, show, feed);
}, 240_000);
