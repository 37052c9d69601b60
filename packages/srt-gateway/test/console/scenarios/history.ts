import { readFile } from "node:fs/promises";
import { freeUdpPort } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { startTestGateway } from "../../gateway.ts";
import { srtListener, udpOutput } from "../../routes.ts";
import { toolsOf } from "../../show.ts";
import { expectAccessible } from "../accessibility.ts";
import { button, expectText, field, LAN_HOST, link, openPage, signIn } from "../browser.ts";
import { night, recordNight } from "../night.ts";

const NAME = '=1+1 "Zürich", 東京';
const iso = (minutes) => new Date(night(minutes)).toISOString();
const WHOLE_NIGHT = `from=${iso(0)}&to=${iso(600)}`;

async function gatewayAfterNight() {
  const before = await startTestGateway();
  const [main, backup, output] = await Promise.all([0, 1, 2].map(freeUdpPort));
  const sources = [srtListener(main, { name: "Main" }), srtListener(backup, { name: "Backup" })];
  const destinations = [{ ...udpOutput(output), name: "@Taker" }];
  const tool = await toolsOf(before.url);
  const route = await tool("create_route", { route: { name: NAME, sources, destinations } });
  await before.stop();
  await recordNight(before.dataDir, route);
  const { port } = await startTestGateway({ dataDir: before.dataDir, allowedHosts: [LAN_HOST] });
  return { route, baseURL: `http://${LAN_HOST}:${port}` };
}

/** The period in the address, in minutes into the night. */
function minutesShown(page) {
  const { searchParams } = new URL(page.url());
  return ["from", "to"].map((end) => (Date.parse(searchParams.get(end)) - night(0)) / 60_000);
}

/** The middle of each red band near the top of a chart, in pixels from the left of the page. */
const redBands = (canvas) =>
  canvas.evaluate((element) => {
    const { data } = element.getContext("2d").getImageData(0, 20, element.width, 1);
    const bands = [];
    for (let x = 0; x < element.width; x++) {
      if (data[x * 4] - data[x * 4 + 2] < 60) continue;
      if (bands.at(-1)?.at(-1) >= x - 3) bands.at(-1).push(x);
      else bands.push([x]);
    }
    return bands.map((band) => element.getBoundingClientRect().left + (band[0] + band.at(-1)) / 2);
  });

async function zoomsByEveryHand(page) {
  const area = page.getByRole("application", { name: /^Bitrate/ });
  await area.scrollIntoViewIfNeeded();
  await expect.poll(() => redBands(area.getByRole("img"))).toHaveLength(3);
  const [first, second, third] = await redBands(area.getByRole("img"));
  expect((second - first) / (third - first), "each band is at its time").toBeCloseTo(
    (365 - 180.5) / (542 - 180.5),
    1,
  );
  const xAt = (minutes) => first + ((minutes - 180.5) * (third - first)) / (542 - 180.5);
  const y = (await area.boundingBox()).y + 80;
  const expectShown = (from, to) =>
    expect.poll(() => minutesShown(page)).toEqual([expect.closeTo(from, -1), expect.closeTo(to, -1)]);

  await page.mouse.click(xAt(100), y);
  expect(minutesShown(page), "a click is no zoom").toEqual([0, 600]);
  await page.mouse.move(xAt(420), y);
  await page.mouse.down();
  await page.mouse.move(xAt(300), y, { steps: 3 });
  await page.mouse.up();
  await expectShown(300, 420);
  await page.getByText("1 outage, 10 min off air").waitFor();
  await page.getByText("Averages over 1 min").waitFor();

  const touch = await page.context().newCDPSession(page);
  async function stroke(...fingers) {
    await page.goBack();
    await page.getByText("3 outages").waitFor();
    const top = (await area.boundingBox()).y + 80;
    for (const [type, share] of [
      ["touchStart", 0],
      ["touchMove", 0.5],
      ["touchMove", 1],
    ]) {
      const touchPoints = fingers.map(([from, to], id) => ({
        id,
        x: xAt(from + (to - from) * share),
        y: top,
      }));
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }
  await stroke([120, 240]);
  await expectShown(120, 240);
  await stroke([250, 200], [350, 400]);
  await expectShown(150, 450);

  await page.goBack();
  for (const [key, from, to] of [
    ["+", 150, 450],
    ["ArrowRight", 300, 600],
    ["-", 150, 750],
  ]) {
    await area.press(key);
    await expectShown(from, to);
  }
  await button(page, "Earlier").click();
  await expectShown(-150, 450);
  await area.press("0");
  await expect.poll(() => new URL(page.url()).search).toBe("");
}

test("a night of history is shown from its roll-ups, zooms, and downloads as a spreadsheet", async () => {
  const { route, baseURL } = await gatewayAfterNight();
  const page = await openPage(baseURL, { hasTouch: true, timezoneId: "Asia/Kolkata", locale: "en-GB" });
  await page.goto(`/availability?${WHOLE_NIGHT}`);
  await signIn(page);
  await expectText(page.getByRole("row", { name: NAME })).toMatch(
    /97\.500 %\s+15 min\s+10 h\s+97\.500 % @Taker/,
  );
  await expectAccessible(page);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download CSV").click()]);
  expect(download.suggestedFilename()).toBe(
    `availability_${iso(0).slice(0, 10)}_${iso(600).slice(0, 10)}.csv`,
  );
  expect((await readFile(await download.path(), "utf8")).split("\r\n")).toEqual([
    expect.stringMatching(/^\uFEFF"Route","Destination","Availability \(%\)"/),
    expect.stringContaining(`"'=1+1 ""Zürich"", 東京",,97.5,36000,900,,`),
    expect.stringContaining(`東京","'@Taker",97.5,36000,900,0,`),
    "",
  ]);

  await link(page, NAME).click();
  await page.getByText("3 outages, 15 min off air").waitFor();
  await page.getByText("Averages over 5 min").waitFor();
  await page.getByRole("img", { name: /^Bitrate chart, with 3 outages. Latest: Input 4.0 Mbit/ }).waitFor();
  await page.getByRole("img", { name: /^Round trip chart.*Main 40 ms, Backup 40 ms/ }).waitFor();
  const activity = page.getByRole("tabpanel");
  await expectText(activity).toMatch(
    /10:30:00\s+Outage\s+Off air for 4 min.*08:30:00\s+Switch.*07:30:00\s+Outage/s,
  );
  await expectAccessible(page);
  await page.getByRole("tab", { name: "Events" }).click();
  await expectText(activity).toMatch(
    /10:30:00\s+Error\s+Route status changed from on air to stopped: The gateway ended/,
  );
  await zoomsByEveryHand(page);

  await page.getByText("7 d", { exact: true }).click();
  await page.reload();
  expect(page.url()).toBe(`${baseURL}/routes/${route.id}?period=7d`);
  await page.getByText("3 outages, 15 min off air").waitFor();
  await button(page, "Choose times").click();
  await field(page, "From").fill(`${iso(360).slice(0, 10)}T07:00`);
  await field(page, "To").fill(`${iso(360).slice(0, 10)}T07:35`);
  await button(page, "Show").click();
  await page.getByText("1 outage, 5 min off air").waitFor();
  await page.goto(`/routes/${route.id}?from=yesterday`);
  await page.getByText("The period in the address could not be read.").waitFor();
}, 180_000);
