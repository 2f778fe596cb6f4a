// Times our worker and the peer in turns, on the same inputs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { SCORING, continuation } from "./inputs.js";
import { count, median, sum } from "./numbers.js";
import { serve } from "./server.js";
import { REPOSITORY, SITE, findCpuWorker, readManifest } from "./site.js";

/** @import { BrowserContext, Page } from "playwright-core" */
/** @import { Description } from "./inputs.js" */
/** @import { Figures } from "./numbers.js" */
/** @typedef {(request: object) => Promise<{ms: number, response: any}>} Ask */

const LENGTHS = [16, 32, 128];
const HEADLINE_LENGTH = 32;
const PROMPT_TOKENS = 32;
const NEW_TOKENS = 32;
/** @type {Record<string, string>} */
const LOADS = { encoder: "LoadEncoder", nli: "LoadReader", larger: "LoadLarger" };
const PEER = process.env.PEER ?? "";
/** These give the page a finer clock. */
const ISOLATED = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/**
 * @param {BrowserContext} browser
 * @param {string} name "encoder", "nli", "larger" or "generator".
 * @returns {Promise<Figures>}
 */
export async function model(browser, name) {
  const folders = {
    "/bench/": join(REPOSITORY, "benches/browser"),
    "/ort/": join(REPOSITORY, "benches/node_modules/onnxruntime-web/dist"),
    "/peer/": PEER,
    "/": SITE,
  };
  const server = await serve(folders, ISOLATED);
  const page = await browser.newPage();
  await page.goto(`${server.origin}/bench/`);
  const description = JSON.parse(readFileSync(join(PEER, `${name}.json`), "utf8"));
  const figures = await (name === "generator" ? generator(page, description) : scorer(page, description, name));
  await page.close();
  server.close();
  return figures;
}

/**
 * @param {Page} page
 * @param {Description} description
 * @param {string} name
 */
async function scorer(page, description, name) {
  const ours = await start(page, findCpuWorker(), { [LOADS[name]]: readManifest()[name] });
  const peer = await startPeer(page, name);
  // Both outputs have a length near 1, the verdict because it is a clear one.
  const { response } = await peer({ Score: description.known.ids });
  const agreement = sum(description.known.output.map((value, at) => value * response[at]));
  assert(Math.abs(agreement - 1) < 0.1, `the peer's ${name} disagrees with PyTorch: their product is ${agreement}`);

  /** @type {Figures} */
  const figures = {};
  for (const tokens of LENGTHS) {
    // The browser optimizes hot wasm in the background, which the first row must wait for.
    const medians = await interleaved(tokens === LENGTHS[0] ? 50 : 3, count("REPETITIONS", 30), () => {
      const requests = SCORING[name](description, tokens);
      return { ours: async () => (await ours(requests.ours)).ms, peer: async () => (await peer(requests.peer)).ms };
    });
    figures[`${name}_${tokens}_ours_ms`] = medians.ours;
    figures[`${name}_${tokens}_peer_ms`] = medians.peer;
    figures[`${name}_${tokens}_speedup`] = medians.peer / medians.ours;
  }
  return { ...figures, [`${name}_speedup`]: figures[`${name}_${HEADLINE_LENGTH}_speedup`] };
}

/**
 * @param {Page} page
 * @param {Description} description
 */
async function generator(page, description) {
  // One token at a time, the peer's f32 graph can beat its int8 one. It is too large to ship, but should be seen.
  const peers = { peer: await startPeer(page, "generator"), peer_f32: await startPeer(page, "generator_f32") };
  const { ids, output } = description.known;
  for (const [name, ask] of Object.entries(peers)) {
    const { response } = await ask({ Continue: { ids, tokens: output.length } });
    assert.deepEqual(response, output, `the ${name} disagrees with PyTorch's GPT-2`);
  }
  const files = readManifest().generator;
  const ours = files && (await start(page, findCpuWorker(), { LoadGenerator: files }));

  const medians = await interleaved(2, Math.ceil(count("REPETITIONS", 30) / 3), () => {
    // The difference leaves out the prompt. Each has its own, in case a worker keeps the last one's keys.
    const [short, long] = [1, 1 + NEW_TOKENS].map((tokens) => continuation(description, PROMPT_TOKENS, tokens));
    /** @type {(ask: Ask, side: "ours" | "peer") => () => Promise<number>} */
    const perToken = (ask, side) => async () => ((await ask(long[side])).ms - (await ask(short[side])).ms) / NEW_TOKENS;
    return {
      ...(ours && { ours: perToken(ours, "ours") }),
      peer: perToken(peers.peer, "peer"),
      peer_f32: perToken(peers.peer_f32, "peer"),
    };
  });
  return {
    ...Object.fromEntries(Object.entries(medians).map(([name, ms]) => [`generator_token_${name}_ms`, ms])),
    ...(ours && { generator_speedup: medians.peer / medians.ours }),
    ...(ours && { generator_speedup_f32: medians.peer_f32 / medians.ours }),
  };
}

/**
 * Each contestant's median. The order flips every round, so that a drifting machine favours none.
 * @param {number} warmUps
 * @param {number} repetitions
 * @param {() => Record<string, () => Promise<number>>} round
 */
async function interleaved(warmUps, repetitions, round) {
  /** @type {Record<string, number[]>} */
  const times = {};
  for (let index = 0; index < warmUps + repetitions; index++) {
    const contestants = Object.entries(round());
    for (const [name, time] of index % 2 ? contestants.reverse() : contestants) (times[name] ??= []).push(await time());
  }
  return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all.slice(warmUps))]));
}

/** @type {(page: Page, name: string) => Promise<Ask>} */
const startPeer = (page, name) => start(page, "/bench/peer-worker.js", { Load: `/peer/${name}.onnx` }, "module");

/**
 * @param {Page} page
 * @param {string} script
 * @param {object} load The first request.
 * @param {WorkerType} type
 * @returns {Promise<Ask>}
 */
async function start(page, script, load, type = "classic") {
  const channel = await page.evaluateHandle(
    async ({ module, script, type }) => {
      /** @type {typeof import("./browser/channel.js")} */
      const { Channel } = await import(module);
      const channel = new Channel(new Worker(script, { type }));
      await channel.next();
      return channel;
    },
    { module: "/bench/channel.js", script, type },
  );
  /** @type {Ask} */
  const ask = (request) => channel.evaluate((channel, request) => channel.ask(request), request);
  assert.equal((await ask(load)).response, "Loaded");
  return ask;
}
