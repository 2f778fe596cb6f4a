// Keeps whole releases of the site, and serves the page from the newest. `faultfinder-sw.js` defines `SITE`, then loads this.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SCOPE = worker.registration.scope;
const CACHE_PREFIX = `faultfinder-site:${SCOPE}:`;
/** The models' worker fills and reads this one itself. */
const MODEL_CACHE = "faultfinder-models";
const INDEX = "index.html";
const CATALOGUE = "charts/catalogue.json";
const SETTINGS = "settings.json";
const REVISION = "revision.json";
/** It names a release's files. A cache gets it last, and so is whole if it has it. */
const LISTING = "faultfinder-sw.js";
/** The paths that have a hash in them, and so are the same file in every release. */
const UNCHANGING = /^(code-\w+\/|charts\/built\/|models\/embeddings-)/;
const MODEL = /^models\/.*\.model\.bin$/;
const SERVER_PATIENCE_MS = 3000;
/** A visit waits this long for a new release, and then begins on the kept one. */
const UPDATE_PATIENCE_MS = 8000;

/** @param {string} path */
const addressOf = (path) => new URL(path, SCOPE).href;

/**
 * Within the site a path, and outside it the whole address.
 * @param {string} address
 */
function pathOf(address) {
  const [bare = ""] = address.split(/[?#]/);
  return bare.startsWith(SCOPE) ? bare.slice(SCOPE.length) || INDEX : address;
}

/** @type {(site: Release, path: string) => string | undefined} */
const hashOf = (site, path) => site.files[path] ?? site.onDemand[path] ?? site.models[path];
/** @param {Release} site */
const cacheOf = (site) => caches.open(CACHE_PREFIX + site.release);
/** The oldest first. */
const siteCaches = async () => (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX));

/**
 * Whether this is the file, whole and of that release. It reads the body, so a broken connection throws.
 * @param {Release} site
 * @param {string} path
 * @param {Response} response
 */
async function isSound(site, path, response) {
  if (response.status !== 200) return false;
  const [bytes, hash] = [await response.clone().arrayBuffer(), hashOf(site, path)];
  if (hash) {
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
    return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") === hash;
  }
  // The rest may be edited by the vendor, or rewritten by the host.
  const text = new TextDecoder().decode(bytes);
  if (path === INDEX) return text.includes(site.code);
  if (path === SETTINGS) return text.includes(site.release);
  if (/^\s*<(!doctype html|html)/i.test(text) || response.headers.get("Content-Type")?.includes("text/html")) return false;
  const built = path === CATALOGUE && !site.followsSaves ? text.match(/(?<=")built\/[^"]+/g) : null;
  return (built ?? []).every((file) => hashOf(site, `charts/${file}`));
}

/**
 * A redirected response can't answer a navigation, and some hosts redirect `index.html`. So the body is wrapped anew.
 * @param {Cache} cache
 * @param {string} path
 * @param {Response} response
 */
const store = (cache, path, response) => cache.put(addressOf(path), new Response(response.body, response));

/**
 * @param {Release} site
 * @param {Cache} cache
 * @param {string} path
 */
async function stock(site, cache, path) {
  if (await cache.match(addressOf(path))) return;
  const earlier = UNCHANGING.test(path) && (await caches.match(addressOf(path)));
  if (earlier && (await isSound(site, path, earlier))) return store(cache, path, earlier);
  /** @type {RequestCache[]} */
  const modes = hashOf(site, path) ? ["force-cache", "reload"] : ["no-cache"];
  for (const mode of modes) {
    const response = await fetch(addressOf(path), { cache: mode, mode: "same-origin" });
    if (await isSound(site, path, response)) return store(cache, path, response);
  }
  throw new Error(`${path} is missing, damaged, or of another release`);
}

/**
 * What other releases kept on the page's word, under this one's names.
 * @param {Release} site
 */
async function earlierExtras(site) {
  const lists = await Promise.all((await siteCaches()).map(async (name) => (await caches.open(name)).keys()));
  const paths = lists.flat().map((request) => pathOf(request.url).replace(/^code-\w+\//, site.code));
  return [...new Set(paths)].filter((path) => !/^(charts\/built|models)\//.test(path) && path !== LISTING);
}

/**
 * Which stage of loading a model belongs to. The stages up to the small reader have no word of their own.
 * @param {string} path
 */
const stageOf = (path) => /gpt2|-base-/.exec(path)?.[0];

/**
 * If anything fails, the old release stays in charge, and the next try fetches only the rest.
 * @param {Release} site
 */
async function install(site) {
  const [cache, models] = [await cacheOf(site), await caches.open(MODEL_CACHE)];
  await Promise.all(Object.keys(site.files).map((path) => stock(site, cache, path)));
  /** @type {{charts?: string[]} | undefined} */
  const catalogue = await (await cache.match(addressOf(CATALOGUE)))?.json();
  const charts = (catalogue?.charts ?? []).map((chart) => pathOf(new URL(chart, addressOf(CATALOGUE)).href));
  await Promise.all(charts.map((path) => stock(site, cache, path)));
  // On a first visit, the page is fetching the models itself.
  if (worker.registration.active) {
    await Promise.allSettled((await earlierExtras(site)).map((path) => stock(site, cache, path)));
    // A device that never took the models of a stage isn't made to now.
    const kept = (await models.keys()).map((request) => pathOf(request.url)).filter((path) => path.startsWith("models/"));
    // Earlier releases, whose files had another ending, gave the later stages to every phone too.
    const taken = kept.filter((path) => MODEL.test(path) || !stageOf(path));
    for (const path of Object.keys(site.models)) {
      if (taken.some((old) => stageOf(old) === stageOf(path))) await stock(site, models, path);
    }
  }
  await cache.put(addressOf(LISTING), new Response(JSON.stringify(site)));
}

async function activate() {
  await Promise.all((await siteCaches()).filter((name) => name !== CACHE_PREFIX + SITE.release).map((name) => caches.delete(name)));
  const models = await caches.open(MODEL_CACHE);
  for (const request of await models.keys()) {
    if (request.url.startsWith(addressOf("models/")) && !SITE.models[pathOf(request.url)]) await models.delete(request);
  }
  await worker.clients.claim();
}

/** @returns {Promise<Release[]>} The newest first. */
async function wholeReleases() {
  const listings = (await siteCaches()).map(async (cacheName) => (await caches.match(addressOf(LISTING), { cacheName }))?.json());
  return [...(await Promise.all(listings)).filter(Boolean).reverse(), SITE];
}

/** @param {string} path */
const fetchSoon = (path) => fetch(addressOf(path), { cache: "no-cache", signal: AbortSignal.timeout(SERVER_PATIENCE_MS) });

/** A browser lets a new service worker in only once all tabs are closed. So this one takes in the new release itself. */
async function fetchNewRelease() {
  const script = await (await fetchSoon(LISTING)).text();
  /** @type {Release} */
  const site = JSON.parse(script.slice(script.indexOf("{"), script.indexOf(";\n")));
  await install(site);
  return site;
}

/** @type {Promise<Release | undefined> | undefined} Visits share one fetch of a new release, and the wait for it. */
let awaitedRelease;

/**
 * The release to serve. "away" also covers a server with another release that can't be had whole.
 * @typedef {{site: Release, server: "in step" | "away" | "no site"}} Choice
 */

/**
 * @param {ExtendableEvent} event
 * @returns {Promise<Choice>}
 */
async function chooseRelease(event) {
  const kept = await wholeReleases();
  const newest = kept[0] ?? SITE;
  try {
    const response = await fetchSoon(SETTINGS);
    if (response.status === 404) return { site: newest, server: "no site" };
    const { release } = await response.json();
    let site = kept.find((each) => each.release === release);
    if (!site) {
      if (!awaitedRelease) {
        const fetched = fetchNewRelease().finally(() => (awaitedRelease = undefined));
        event.waitUntil(fetched.catch(() => {}));
        awaitedRelease = Promise.race([fetched, new Promise((resolve) => setTimeout(resolve, UPDATE_PATIENCE_MS, undefined))]);
      }
      site = await awaitedRelease;
    }
    if (site && site.release === release) return { site, server: "in step" };
  } catch {
    // The kept release is what this is for.
  }
  return { site: newest, server: "away" };
}

/** @type {Map<string, Promise<Choice>>} By client. Each visit makes its own, and keeps to it. */
const choices = new Map();

/** @param {FetchEvent} event */
function choiceFor(event) {
  const client = event.resultingClientId || event.clientId;
  const choice = choices.get(client) ?? chooseRelease(event);
  if (client) choices.set(client, choice);
  return choice;
}

/**
 * Files without a hash come from the server while it has that release, so that a vendor's own edits arrive.
 * @param {FetchEvent} event
 * @param {string} path
 */
async function serve(event, path) {
  const { request } = event;
  if (UNCHANGING.test(path)) return (await caches.match(addressOf(path), { ignoreVary: true })) ?? fetch(request);
  /** @type {Choice} */
  const { site, server } = SITE.followsSaves ? { site: SITE, server: "away" } : await choiceFor(event);
  const cache = await cacheOf(site);
  const kept = await cache.match(addressOf(path), { ignoreVary: true });
  if (!kept) return fetch(request);
  // An author wants the latest save, whichever release it is of.
  if (SITE.followsSaves) return fetch(request, { cache: "no-cache" }).catch(() => kept);
  if (server === "away" || hashOf(site, path)) return kept;
  try {
    const response = await fetch(request, { cache: "no-cache", signal: AbortSignal.timeout(SERVER_PATIENCE_MS) });
    // Something else may live at this address now. The body is read at once, since the time limit would cut it.
    if (server === "no site") return response.ok ? new Response(await response.blob(), response) : kept;
    if (response.status === 404 || response.type === "opaqueredirect") return response;
    if (!(await isSound(site, path, response))) return kept;
    await store(cache, path, response.clone()).catch(() => {});
    return response;
  } catch {
    return kept;
  }
}

/**
 * The studio and the vendor's other pages are left to the network.
 * @param {FetchEvent} event
 * @param {string} path
 */
async function serveIfOurs(event, path) {
  const isFromPage = async () => pathOf((await worker.clients.get(event.clientId))?.url ?? "") === INDEX;
  // Asked last: for a worker that is still importing its scripts, Firefox would wait until those have come.
  const isOurs = event.request.mode === "navigate" || UNCHANGING.test(path) || (await isFromPage());
  return isOurs ? serve(event, path).catch(() => fetch(event.request)) : fetch(event.request);
}

/**
 * A chart that isn't listed, say, or the worker for WebGPU.
 * @param {string} path
 * @param {string} client
 */
async function keep(path, client) {
  const site = (await choices.get(client))?.site ?? SITE;
  await stock(site, await cacheOf(site), path);
}

worker.addEventListener("install", (event) => event.waitUntil(install(SITE)));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));

worker.addEventListener("fetch", (event) => {
  const { destination, method, mode, url } = event.request;
  const path = pathOf(url);
  if (method !== "GET" || new URL(url).origin !== location.origin || MODEL.test(path)) return;
  // A video comes in ranges, which the cache can't give.
  if (destination === "video" || path === REVISION) return;
  if (mode === "navigate" && path !== INDEX) return;
  event.respondWith(serveIfOurs(event, path));
});

worker.addEventListener("message", (event) => {
  /** @type {{keep?: string, takeOver?: boolean}} */
  const { keep: address, takeOver } = event.data ?? {};
  if (takeOver) event.waitUntil(worker.skipWaiting());
  const { id } = /** @type {Client} */ (event.source);
  if (address?.startsWith(`${location.origin}/`)) event.waitUntil(keep(pathOf(address), id).catch(() => {}));
});
