// Measures what each stage downloads, the workers' memory, and a second visit.

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

import { median, sum } from "./numbers.js";
import { play, readPersonas } from "./personas.js";
import { serve } from "./server.js";
import { MODELS_FOLDER, NAMES, SITE, WORKER_MEMORY, readManifest } from "./site.js";
import { Tab } from "./tab.js";

/** @import { BrowserContext } from "playwright-core" */
/** @import { Sent } from "./server.js" */

const RETURNS = 5;
/** Fills the models' whole window. */
const LONG_MESSAGE = "It was fine last week, and then it began to act up again in the morning. ".repeat(8);

/**
 * @param {BrowserContext} browser
 * @returns {Promise<import("./numbers.js").Figures>}
 */
export async function loading(browser) {
  // A new port is a new origin, of which the browser has kept nothing.
  const { origin, sent, close } = await serve({ "/": SITE });
  const last = readManifest().generator ? "all" : "readers";
  /** @param {import("./site.js").Stage} stage */
  const visit = async (stage) => {
    const tab = await Tab.open(browser, origin, { stage });
    const stages = await tab.stages();
    // A service worker may still be storing files.
    do await sleep(500);
    while (sent.some(({ at }) => Date.now() - at < 1000));
    await tab.page.close();
    return { ...stages, received: sent.splice(0) };
  };

  // Each stage gets a visit of its own, so that its bytes can't be taken for an earlier stage's.
  const first = await visit("small");
  const forLarger = await visit("readers");
  const forWording = last === "all" && (await visit("all"));
  const returns = [];
  while (returns.length < RETURNS) returns.push(await visit(last));
  const memory = await peakMemory(browser, origin, "readers");
  const memoryWithWording = last === "all" && (await peakMemory(browser, origin, last));
  close();

  return {
    buttons_gzip_kb: gzipped(first.received.filter(({ path }) => first.beforeButtons.includes(path))) / 1e3,
    small_reader_mb: size(first.received) / 1e6,
    larger_reader_mb: size(forLarger.received) / 1e6,
    ...(forWording && { generator_mb: size(forWording.received) / 1e6 }),
    workers_memory_mb: memory / 1e6,
    ...(memoryWithWording && { workers_memory_with_gpt2_mb: memoryWithWording / 1e6 }),
    second_visit_ms: median(returns.map(({ typingMs }) => typingMs)),
    second_visit_model_bytes: Math.max(...returns.map(({ received }) => modelBytes(received))),
  };
}

/** @param {Sent[]} received */
function modelBytes(received) {
  const models = received.filter(({ path }) => path.startsWith(`/${MODELS_FOLDER}/`) && !path.endsWith(".json"));
  return size(models);
}

/** @param {Sent[]} received */
const size = (received) => sum(received.map(({ bytes }) => bytes));

/** @param {Sent[]} received */
const gzipped = (received) => sum(received.map(({ file }) => gzipSync(readFileSync(file)).length));

/**
 * A wasm memory never shrinks, so its size after some work is its peak.
 * @param {BrowserContext} browser
 * @param {string} origin
 * @param {import("./site.js").Stage} stage
 */
async function peakMemory(browser, origin, stage) {
  const [{ chart, nodes, personas }] = readPersonas();
  const tab = await Tab.open(browser, origin, { stage, chart });
  await tab.say(LONG_MESSAGE);
  await tab.press(NAMES.restart);
  await play(tab, nodes, personas[0]);
  const sizes = await Promise.all(tab.page.workers().map((worker) => worker.evaluate(WORKER_MEMORY)));
  await tab.page.close();
  return sum(sizes.map(Number));
}
