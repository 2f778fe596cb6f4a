// Times a first visit on a slow line to a host that doesn't compress.

import { serve } from "./server.js";
import { NAMES, SELECTORS, SITE } from "./site.js";

const BYTES_A_SECOND = 200_000;
const MESSAGE = "my car won't start, it only clicks";
const PATIENCE_MS = 600_000;

/**
 * The message is sent as soon as there is a text box.
 * @param {import("playwright-core").BrowserContext} browser
 * @returns {Promise<import("./numbers.js").Figures>}
 */
export async function slow(browser) {
  const [{ origin, sent, close }, page] = [await serve({ "/": SITE }, {}, BYTES_A_SECOND), await browser.newPage()];
  const start = performance.now();
  /** @param {string} selector */
  const secondsUntil = async (selector) => {
    await page.locator(selector).first().waitFor({ state: "attached", timeout: PATIENCE_MS });
    return (performance.now() - start) / 1000;
  };
  await page.goto(origin, { waitUntil: "commit" });
  const slow_first_screen_s = await secondsUntil(SELECTORS.buttonsWork);
  const box = page.getByRole("textbox", { name: NAMES.textBox });
  await box.fill(MESSAGE);
  await box.press("Enter");
  // The bar gets a value once the charts are there, and with that a press is answered.
  const slow_bar_moves_s = await secondsUntil("progress[value]");
  const slow_first_reply_s = await secondsUntil(".exchange + .exchange .reply");
  const slow_small_reader_s = await secondsUntil(SELECTORS.typingWorks);
  await page.locator(SELECTORS.largerReaderSettled).waitFor({ state: "attached" });
  const slow_all_sent_mb = sent.reduce((total, { bytes }) => total + bytes, 0) / 1e6;
  await page.close();
  close();
  return { slow_first_screen_s, slow_bar_moves_s, slow_first_reply_s, slow_small_reader_s, slow_all_sent_mb };
}
