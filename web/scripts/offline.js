// The page's side of the service worker: registers it, names the files in use, and lets an update in when no tab is busy.

const root = document.documentElement;
const LOOK_FOR_UPDATE_MS = 60 * 60 * 1000;
const TRY_UPDATE_MS = 1000;
const TRY_AGAIN_MS = 30 * 1000;

export const hasServiceWorker = () => navigator.serviceWorker?.controller?.scriptURL === new URL("../faultfinder-sw.js", import.meta.url).href;
export const isBusy = () => root.dataset.busy !== undefined || Boolean(document.querySelector("input")?.value);

/** @param {() => void} react Runs now, and whenever the app changes an attribute of `<html>`. */
function followRoot(react) {
  new MutationObserver(react).observe(root, { attributes: true });
  react();
}

/**
 * Every busy tab holds the lock shared, so whoever gets it alone knows that no conversation is under way.
 * @param {string} lock
 */
function holdWhileBusy(lock) {
  /** @type {(() => void) | undefined} */
  let release;
  const follow = () => {
    if (isBusy() && !release) {
      const released = new Promise((resolve) => (release = () => resolve(null)));
      navigator.locks.request(lock, { mode: "shared" }, () => released).catch(() => {});
    } else if (!isBusy()) {
      release?.();
      release = undefined;
    }
  };
  followRoot(follow);
  setInterval(follow, TRY_UPDATE_MS);
}

/**
 * The service worker can't know of charts that aren't listed, nor whether this device has a GPU.
 * @param {ServiceWorker} worker
 */
function reportFilesInUse(worker) {
  const reported = new Set();
  /** @param {string} address */
  const report = (address) => {
    if (!reported.has(address)) worker.postMessage({ keep: address });
    reported.add(address);
  };
  const observer = new PerformanceObserver((list) => {
    const fetched = /** @type {PerformanceResourceTiming[]} */ (list.getEntries());
    fetched.filter((entry) => entry.initiatorType !== "video").forEach((entry) => report(entry.name));
  });
  observer.observe({ type: "resource", buffered: true });
  followRoot(() => {
    if (root.dataset.device !== "webgpu") return;
    for (const ending of ["_loader.js", ".js", "_bg.bin"]) report(new URL(`worker-webgpu${ending}`, import.meta.url).href);
  });
}

/** Until then the page itself is fetching the files that the service worker keeps, and a slow line would carry them twice. */
const hasFirstStageEnded = () => root.dataset.state === "error" || !["loading", undefined].includes(root.dataset.typing);

/** Ends when the connection is back, when the user has tried again, or after a while. */
function chanceToTryAgain() {
  return new Promise((resolve) => {
    setTimeout(resolve, TRY_AGAIN_MS);
    addEventListener("online", resolve, { once: true });
    new MutationObserver((_, observer) => resolve(observer.disconnect())).observe(root, { attributeFilter: ["data-typing"] });
  });
}

/** Throws unless the whole site is kept. */
async function register() {
  const registration = await navigator.serviceWorker.register("faultfinder-sw.js", { updateViaCache: "none" });
  while (!registration.active) {
    const coming = registration.installing ?? registration.waiting;
    if (!coming) throw new Error("the site couldn't be kept");
    await new Promise((resolve) => coming.addEventListener("statechange", resolve, { once: true }));
  }
  return { registration, active: registration.active };
}

/**
 * @param {ServiceWorkerRegistration} registration
 * @param {string} lock
 */
function takeUpdates(registration, lock) {
  setInterval(() => {
    if (!registration.waiting || isBusy()) return;
    navigator.locks.request(lock, { ifAvailable: true }, (held) => held && registration.waiting?.postMessage({ takeOver: true }));
  }, TRY_UPDATE_MS);
  const lookForUpdate = () => registration.update().catch(() => {});
  setInterval(lookForUpdate, LOOK_FOR_UPDATE_MS);
  addEventListener("online", lookForUpdate);
}

/** Where service workers are missing or blocked, the page works without, and `<html>` has `data-offline="no"`. */
export async function keepOffline() {
  const lock = `faultfinder-busy:${new URL("..", import.meta.url).pathname}`;
  let wasOurs = false;
  try {
    wasOurs = hasServiceWorker();
    navigator.serviceWorker.addEventListener("controllerchange", () => {
      // This code must not go on with the new release's files.
      if (wasOurs) location.reload();
      wasOurs = hasServiceWorker();
    });
    holdWhileBusy(lock);
  } catch {
    root.dataset.offline = "no";
    return;
  }
  await new Promise((resolve) => followRoot(() => (wasOurs || hasFirstStageEnded()) && resolve(null)));
  let kept;
  while (!(kept = await register().catch(() => null))) {
    root.dataset.offline = "no";
    await chanceToTryAgain();
  }
  takeUpdates(kept.registration, lock);
  reportFilesInUse(kept.active);
  root.dataset.offline = "ready";
  // Firefox asks the user about this, so only a kiosk does it.
  followRoot(() => root.dataset.kiosk !== undefined && root.dataset.state === "ready" && navigator.storage.persist());
}
