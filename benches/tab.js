// The page, used as a visitor would.

import { installProbe } from "./browser/probe.js";
import { NAMES, SELECTORS } from "./site.js";

/** @import { BrowserContext, Page } from "playwright-core" */
/** @typedef {Window & typeof globalThis & {probe: Required<import("./browser/probe.js").Probe>}} Probed */

export class Tab {
  /** How long the user waits between their last key and Enter. */
  pauseMs = 0;

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * Waits until every model that was asked for has loaded. A new tab has no conversation to resume.
   * @param {BrowserContext} browser
   * @param {string} origin
   * @param {{stage: import("./site.js").Stage, chart?: string}} query
   */
  static async open(browser, origin, { stage, ...query }) {
    const page = await browser.newPage();
    await page.addInitScript(installProbe, SELECTORS);
    const switches = { larger: stage === "small" ? "0" : "1", gpt2: stage === "all" ? "1" : "0" };
    await page.goto(`${origin}/?${new URLSearchParams({ device: "cpu", ...switches, ...query })}`);
    await page.locator(SELECTORS.typingWorks).waitFor({ state: "attached" });
    await page.locator(SELECTORS.largerReaderSettled).waitFor({ state: "attached" });
    if (stage === "all") await page.locator(SELECTORS.wordingWorks).waitFor({ state: "attached" });
    return new Tab(page);
  }

  /** When typing began to work, and what the page had received by the time that its buttons did. */
  stages() {
    return this.page.evaluate(() => {
      const { buttonsAt, typingAt } = /** @type {Probed} */ (window).probe;
      const resources = performance.getEntriesByType("resource");
      const early = resources.filter(({ startTime, duration }) => startTime + duration <= buttonsAt);
      const beforeButtons = ["/index.html", ...early.map(({ name }) => new URL(name).pathname)];
      return { beforeButtons, typingMs: typingAt };
    });
  }

  /** @param {string} text */
  async say(text) {
    const box = this.page.getByRole("textbox", { name: NAMES.textBox });
    await box.fill(text);
    if (this.pauseMs) await this.page.waitForTimeout(this.pauseMs);
    await box.press("Enter");
    return this.page.evaluate(() => /** @type {Probed} */ (window).probe.turn);
  }

  /**
   * Returns false if there is no such button, as when a warning holds the options back.
   * @param {string} name
   */
  async press(name) {
    // Below a guess, a button quotes its option.
    const quoting = this.page.locator(".offer").getByRole("button", { name: `“${name}”` });
    const button = this.page.getByRole("button", { name, exact: true }).or(quoting).or(this.page.locator(".offer button:has(img)", { hasText: name }));
    if ((await button.count()) === 0) return false;
    await button.last().click();
    await this.page.locator(SELECTORS.settledLog).waitFor();
    return true;
  }

  /** What can be seen of it: folded explanations are left out. */
  transcript() {
    return this.page.locator(SELECTORS.log).innerText();
  }
}
