import { execFileSync } from "node:child_process";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { PASSWORD, startTestGateway } from "../gateway.ts";

/** Not loopback by name, so the page is no secure context: just as over plain HTTP on a LAN. */
export const LAN_HOST = "gateway.test";
export const DESKTOP = { width: 1280, height: 800 };

/** Chromium itself reports each refusal, and a gateway that is gone. The console shows both. */
const isApiFailure = (message) =>
  /^Failed to load resource: .*(status of (4\d\d|50[23])|net::)/.test(message.text()) &&
  !/\/assets\//.test(message.location().url);

let browser: Browser;

export const chromiumPath = () =>
  process.env.CHROMIUM || execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

/** It resolves no name but the gateway's. */
export const launch = (executablePath = chromiumPath(), gatewayAddress = "127.0.0.1") =>
  chromium.launch({
    executablePath,
    args: [
      `--host-resolver-rules=MAP ${LAN_HOST} ${gatewayAddress}, MAP * ~NOTFOUND, EXCLUDE ${gatewayAddress}`,
      "--no-proxy-server",
      "--disable-gpu",
      "--disable-quic",
    ],
  });

beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser?.close());

/** A gateway, and a page for it. */
export async function openConsole(options = {}) {
  const gateway = await startTestGateway({ allowedHosts: [LAN_HOST], ...options });
  const baseURL = `http://${LAN_HOST}:${gateway.port}`;
  return { gateway, page: await openPage(baseURL), baseURL };
}

/** A page, and the list of its errors and of the breaches of its security policy. */
export async function watchedPage(baseURL, options = {}, inBrowser = browser) {
  const context = await inBrowser.newContext({
    baseURL,
    viewport: DESKTOP,
    reducedMotion: "reduce",
    ...options,
  });
  const page = await context.newPage();

  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error" && !isApiFailure(message)) problems.push(message.text());
  });
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) => console.error("Refused", event.violatedDirective)),
  );
  return { page, problems };
}

/** The test fails on any error in the page or breach of its security policy. */
export async function openPage(baseURL, options = {}, inBrowser = browser) {
  const { page, problems } = await watchedPage(baseURL, options, inBrowser);
  onTestFinished(async () => {
    await page.context().close();
    expect(problems).toEqual([]);
  });
  return page;
}

/** By keyboard alone. */
export async function signIn(page, password = PASSWORD, user = "admin") {
  await field(page, "Username").fill(user);
  await page.keyboard.press("Tab");
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.insertText(password);
  await page.keyboard.press("Enter");
}

export const field = (scope, label) => scope.getByLabel(label, { exact: true });
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });

export const expectText = (locator) => expect.poll(() => locator.innerText());

/** The error that a screen reader gives with an input, once there is one. */
export async function errorAt(input) {
  await input.and(input.page().locator('[aria-invalid="true"]')).waitFor();
  return input.evaluate((element) => {
    const ids = element.getAttribute("aria-describedby").split(" ");
    return document.getElementById(ids.find((id) => id.endsWith("-error"))).textContent;
  });
}

export const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);

/** What the clipboard holds, found by pasting it into a blank page. */
export async function clipboardOf(page) {
  const blank = await page.context().newPage();
  await blank.setContent("<textarea></textarea>");
  await blank.getByRole("textbox").press("ControlOrMeta+V");
  const text = await blank.getByRole("textbox").inputValue();
  await blank.close();
  return text;
}

/** Pastes as a person does, which `fill` does not. */
export async function paste(input, text) {
  const blank = await input.page().context().newPage();
  await blank.setContent("<textarea></textarea>");
  await blank.getByRole("textbox").fill(text);
  await blank.keyboard.press("ControlOrMeta+A");
  await blank.keyboard.press("ControlOrMeta+C");
  await blank.close();
  await input.press("ControlOrMeta+V");
}
