import { expect, test, vi } from "vitest";
import { startRig } from "../../test/history/rig.ts";

// The canvas reads this as it loads, and then has only the fonts that it is given.
vi.stubEnv("DISABLE_SYSTEM_FONTS_LOAD", "1");

const canvasIsLoaded = () =>
  process.report.getReport().sharedObjects.some((path) => /skia\..*node$/.test(path));

/** Draws the route, and gives a way to count the pixels of a colour in a part of the picture. */
async function draw(rig) {
  const outcome = await rig.invoke("get_route_chart", { route_id: "r1", window: "last_30_min" });
  const { createCanvas, loadImage } = await import("@napi-rs/canvas");
  const image = await loadImage(Buffer.from(outcome.display[1].data, "base64"));
  const context = createCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  function pixels(colour, [left, top, width, height] = [0, 0, image.width, image.height]) {
    const wanted = Buffer.from(`${colour}ff`, "hex").readUInt32LE();
    return new Uint32Array(context.getImageData(left, top, width, height).data.buffer).filter(
      (one) => one === wanted,
    ).length;
  }
  return { outcome, pixels };
}

test("the library is loaded only when there is something to draw", async () => {
  const rig = await startRig();
  const { display } = await rig.invoke("get_route_chart", { route_id: "r1" });
  expect(display).toEqual([{ type: "text", text: expect.stringContaining("Nothing was recorded") }]);
  await expect(rig.call("get_route_chart", { route_id: "unknown" })).rejects.toThrow(/^Not found$/);
  expect(canvasIsLoaded()).toBe(false);

  await rig.carry(2, 1000);
  await rig.call("get_route_chart", { route_id: "r1" });
  expect(canvasIsLoaded()).toBe(true);
});

test("the picture has the lines, the switch and the outage, each at its time", async () => {
  const rig = await startRig();
  await rig.goLive();
  await rig.carry(600, 500_000);
  rig.switchTo("backup");
  await rig.carry(120, 500_000);
  rig.status("reconnecting");
  rig.jump(180);

  const { outcome, pixels } = await draw(rig);
  expect(outcome.data.data).toMatchObject({
    peak_input_mbps: 4,
    peak_loss_percent: 2,
    peak_rtt_ms: 20,
    switches: 1,
    outages: 1,
  });
  expect(outcome.display).toMatchObject([
    {
      text: expect.stringMatching(
        /^Stadium, .* Peaks: input 4 Mbit\/s, loss 2 %, .* round trip 20 ms\. 1 switch, 1 outage\.$/,
      ),
    },
    { type: "image", mimeType: "image/png" },
  ]);
  // The plot is about 1060 pixels wide and begins at 110; the route ran for the second half.
  const strip = (left, right) => [left, 100, right - left, 620];
  const [line, outage, mark] = ["0072b2", "f9d2d2", "323f4b"];
  expect([
    pixels(line, strip(110, 630)),
    pixels(outage, strip(110, 1050)),
    pixels(mark, strip(110, 970)),
  ]).toEqual([0, 0, 0]);
  expect(pixels(line, strip(650, 1050))).toBeGreaterThan(400);
  expect(pixels(outage, strip(1080, 1160))).toBeGreaterThan(40_000);
  expect(pixels(mark, strip(980, 1010))).toBeGreaterThan(200);
});

test("text is drawn with no system font, letter by letter", async () => {
  const rig = await startRig();
  await rig.carry(2, 1000);
  const ink = [];
  for (const name of ["iiiiiiii", "ШШШШШШШШ"]) {
    await rig.editRoutes(([route]) => Object.assign(route, { name }));
    ink.push((await draw(rig)).pixels("1f2933", [0, 0, 1200, 36]));
  }
  const { GlobalFonts } = await import("@napi-rs/canvas");
  // One face, under its own name and under ours.
  expect(GlobalFonts.families.map(({ styles }) => styles.length)).toEqual([1, 1]);
  expect(ink[0]).toBeGreaterThan(50);
  expect(ink[1]).toBeGreaterThan(2 * ink[0]);
});
