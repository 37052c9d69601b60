import axe from "axe-core";
import { expect } from "vitest";
import { DESKTOP } from "./browser.ts";

const LOOKS = [
  { colorScheme: "dark", viewport: { width: 360, height: 740 } },
  { colorScheme: "light", viewport: DESKTOP },
];

async function faultsOf(page) {
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ["violations"] });
    const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    if (document.documentElement.scrollWidth > innerWidth) faults.push("The page scrolls sideways");
    return faults;
  });
}

/** Checks the page as it stands against axe's rules, dark on a phone and light on a desktop. */
export async function expectAccessible(page) {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  for (const { colorScheme, viewport } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    await page.locator(`html[data-mantine-color-scheme="${colorScheme}"]`).waitFor();
    // Polled, because charts take a moment to follow the window.
    await expect.poll(() => faultsOf(page), { timeout: 40_000 }).toEqual([]);
  }
}

/** The controls in view that are smaller than a fingertip. A box counts together with its label. */
export const smallTargets = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("button, select, summary, input, a.mantine-Button-root")]
      .filter((control) => control.checkVisibility({ visibilityProperty: true }))
      .map(
        (control) =>
          control.closest(".mantine-Checkbox-body, .mantine-Radio-body, .mantine-Input-input") ?? control,
      )
      .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
      .map((target) => target.outerHTML.slice(0, 200)),
  );
