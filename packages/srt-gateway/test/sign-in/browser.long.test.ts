import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { PASSWORD, startTestGateway } from "../gateway.ts";
import { connectAssistant } from "./assistant.ts";

const NAME = '<img src=x onerror="alert(1)"> Helper';
const LOOKS = [
  { colorScheme: "dark", width: 320 },
  { colorScheme: "light", width: 1280 },
];

/** The assistant's own site: another origin, which also tries to frame a page. */
async function startAssistantSite() {
  const server = createServer(({ url }, response) => {
    const framed = new URL(url, "http://localhost").searchParams.get("frame");
    response
      .setHeader("content-type", "text/html")
      .end(framed ? `<iframe src="${framed}"></iframe>` : "Done");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://localhost:${server.address().port}`;
}

async function expectGoodLooks(page) {
  await page.evaluate(axe.source);
  const backgrounds = new Set();
  for (const { colorScheme, width } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    expect(await page.evaluate(async () => (await window.axe.run()).violations.map(({ id }) => id))).toEqual(
      [],
    );
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  }
  expect(backgrounds.size).toBe(2);
}

test("a person signs an assistant in with Chromium", async () => {
  const gateway = await startTestGateway({ signIn: true });
  const site = await startAssistantSite();
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM || execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: [
      "--host-resolver-rules=MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ...["--no-proxy-server", "--disable-gpu", "--disable-quic"],
    ],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const messages = [];
  page.on("console", (message) => messages.push(message.text()));
  const click = (name) => page.getByRole("button", { name }).click();

  async function signIn(password) {
    await page.getByLabel("Username").fill("admin");
    await page.getByLabel("Password").fill(password);
    await page.keyboard.press("Enter");
  }
  async function answer() {
    await page.waitForURL(`${site}/callback?*`);
    return new URL(page.url());
  }
  const connect = (era, person) =>
    connectAssistant(gateway.url, { era, name: NAME, redirectUrl: `${site}/callback`, person });

  const reader = await connect("2025", async (url) => {
    await page.goto(url.href);
    expect(await page.locator("dl").innerText()).toContain(`${NAME}\nAccess goes to\n${new URL(site).host}`);
    await signIn("wrong");
    expect(await page.getByRole("alert").innerText()).toBe("Invalid username or password.");
    await expectGoodLooks(page);
    await signIn(PASSWORD);
    await page.getByRole("radio", { name: "Admin" }).waitFor();
    await expectGoodLooks(page);
    await click("Allow");
    return answer();
  });
  expect(reader.kept.tokens.scope).toBe("read");
  expect(await reader.toolNames()).not.toContain("stop_route");

  const operator = await connect("2026", async (url) => {
    await page.goto(url.href);
    await click("Cancel");
    expect((await answer()).searchParams.get("error")).toBe("access_denied");
    await page.goto(url.href);
    await signIn(PASSWORD);
    await page.getByRole("radio", { name: "Operate" }).check();
    const submissions = await page.getByRole("button", { name: "Allow" }).evaluate((button) => {
      let count = 0;
      addEventListener("submit", (event) => (count += Number(!event.defaultPrevented)));
      button.click();
      button.click();
      return count;
    });
    expect(submissions).toBe(1);
    return answer();
  });
  expect(await operator.toolNames()).toContain("stop_route");
  expect(messages.filter((text) => !text.includes("status of 401"))).toEqual([]);

  await page.goto(`${site}/?${new URLSearchParams({ frame: operator.kept.signInUrl })}`);
  await expect.poll(() => messages.join()).toContain("frame-ancestors");
});
