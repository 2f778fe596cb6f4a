// The page, used as a visitor would.

import { installProbe } from "./browser/probe.js";
import { NAMES, SELECTORS } from "./site.js";

/** @import { BrowserContext, Page } from "playwright-core" */
/** @typedef {Window & typeof globalThis & {probe: Required<import("./browser/probe.js").Probe>}} Probed */

export class Tab {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * Waits until every model that was asked for has loaded. A new tab has no conversation to resume.
   * @param {BrowserContext} browser
   * @param {string} origin
   * @param {{wording: "on" | "off", chart?: string}} query
   */
  static async open(browser, origin, { wording, ...query }) {
    const page = await browser.newPage();
    await page.addInitScript(installProbe, SELECTORS);
    await page.goto(`${origin}/?${new URLSearchParams({ device: "cpu", gpt2: wording === "on" ? "1" : "0", ...query })}`);
    await page.locator(SELECTORS.typingWorks).waitFor({ state: "attached" });
    if (wording === "on") await page.locator(SELECTORS.wordingWorks).waitFor({ state: "attached" });
    return new Tab(page);
  }

  /** When typing began to work, and what the page had received by the time that its buttons did. */
  stages() {
    return this.page.evaluate(() => {
      const { buttonsAt, typingAt } = /** @type {Probed} */ (window).probe;
      const resources = performance.getEntriesByType("resource");
      const early = resources.filter(({ startTime, duration }) => startTime + duration <= buttonsAt);
      const beforeButtons = ["/index.html", ...early.map(({ name }) => new URL(name).pathname)];
      return { beforeButtons, typingMs: typingAt, typingDate: performance.timeOrigin + typingAt };
    });
  }

  /** @param {string} text */
  async say(text) {
    const box = this.page.getByRole("textbox", { name: NAMES.textBox });
    await box.fill(text);
    await box.press("Enter");
    return this.page.evaluate(() => /** @type {Probed} */ (window).probe.turn);
  }

  /** @param {string} name */
  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).last().click();
    await this.page.locator(SELECTORS.settledLog).waitFor();
  }

  /** What can be seen of it: folded explanations are left out. */
  transcript() {
    return this.page.locator(SELECTORS.log).innerText();
  }
}
