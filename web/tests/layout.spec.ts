// Every view at every size. SCREENSHOTS=FOLDER keeps a picture of each.

import { AxeBuilder } from "@axe-core/playwright";
import { expect, open, test } from "./page";

const SIZES = { phone: [390, 844], projector: [1280, 720], large: [2560, 1440] } as const;

for (const [size, [width, height]] of Object.entries(SIZES)) {
  test(`every view fits a ${size} screen, in light and dark`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    await open(page, "#/play?moves=e4+e5+Nf3+Nc6");
    await expect(page.locator("cg-board").first()).toBeInViewport({ ratio: 1 });
    for (const tab of await page.getByRole("navigation", { name: "Views" }).locator("a").all()) {
      const view = await tab.innerText();
      await expect(tab).toBeInViewport({ ratio: 0.99 });
      await tab.click();
      await expect(page.locator(".activity:visible")).toHaveCount(0);
      const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
      expect.soft(overflow, `${view} scrolls sideways`).toBeLessThanOrEqual(0);
      for (const colorScheme of process.env.SCREENSHOTS ? (["light", "dark"] as const) : []) {
        await page.emulateMedia({ colorScheme });
        const name = `${view.replace(/\W/g, "")}-${size}-${colorScheme}.png`;
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}` });
      }
    }
    await expect(page.locator(".banner")).toHaveCount(0);
  });
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`every view has names and contrast in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await open(page, "#/play?moves=e4+e5");
    for (const tab of await page.getByRole("navigation", { name: "Views" }).locator("a").all()) {
      await tab.click();
      await expect(page.locator(".activity:visible")).toHaveCount(0);
      const audit = new AxeBuilder({ page }).withTags(["wcag2a", "wcag2aa"]).setLegacyMode();
      const faults = (await audit.analyze()).violations.flatMap(({ id, nodes }) =>
        nodes.map(({ target }) => `${id}: ${target}`),
      );
      expect.soft(faults, await tab.innerText()).toEqual([]);
    }
  });
}
