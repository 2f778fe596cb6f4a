// Times typed turns in the page, from Enter to the reply.

import { count, median, quantile, sum } from "./numbers.js";
import { play, readPersonas } from "./personas.js";
import { serve } from "./server.js";
import { NAMES, SITE, readManifest } from "./site.js";
import { Tab } from "./tab.js";

/** @import { BrowserContext } from "playwright-core" */
/** @import { Figures } from "./numbers.js" */

/** Between the last key and Enter, as when a user reads their message over. */
const PAUSE_MS = 500;
/** No persona says these, so they leave nothing useful in a cache. */
const WARM_UP = ["Something has been wrong with it since last week.", "I had a look, and it seems to be that way."];

/**
 * @param {BrowserContext} browser
 * @returns {Promise<Figures>}
 */
export async function turns(browser) {
  const server = await serve({ "/": SITE });
  const small = await playAll(browser, server.origin, "small");
  const plain = await playAll(browser, server.origin, "readers");
  const worded = readManifest().generator && (await playAll(browser, server.origin, "all"));
  const paused = await playAll(browser, server.origin, "readers", PAUSE_MS);
  server.close();
  return { ...small, ...plain, ...worded, ...paused };
}

/**
 * @param {BrowserContext} browser
 * @param {string} origin
 * @param {import("./site.js").Stage} stage
 * @param {number} pauseMs Without one, nothing is read ahead.
 */
async function playAll(browser, origin, stage, pauseMs = 0) {
  const conversations = [];
  for (const { chart, nodes, personas } of readPersonas().filter((_, index) => index % count("EVERY", 1) === 0)) {
    const tab = await Tab.open(browser, origin, { stage, chart });
    for (const text of WARM_UP) await tab.say(text);
    tab.pauseMs = pauseMs;
    for (const persona of personas.slice(0, count("PERSONAS", Infinity))) {
      await tab.press(NAMES.restart);
      conversations.push(await play(tab, nodes, persona));
    }
    await tab.page.close();
  }
  const all = conversations.flatMap(({ turns }) => turns);
  const [whole, inWorkers] = [all.map(({ ms }) => ms), all.map(({ workerMs }) => workerMs)];
  const name = pauseMs ? "turn_after_pause" : { small: "small_turn", readers: "turn", all: "worded_turn" }[stage];
  return {
    [`${name}_ms_p50`]: median(whole),
    [`${name}_ms_p95`]: quantile(whole, 0.95),
    [`${name}_worker_ms_p50`]: median(inWorkers),
    [`${name}_over_worker`]: sum(whole) / sum(inWorkers),
    // If these two fall, the personas have lost their way in the page, and the times are of other turns.
    [`${name}_count`]: all.length,
    [`${name}_personas_arrived`]: conversations.filter(({ arrived }) => arrived).length / conversations.length,
  };
}
