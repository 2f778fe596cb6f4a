// Nobody reloads a kiosk, so it does that itself: when it is broken, when it shows an earlier visitor, and for an update.

import { hasServiceWorker, isBusy } from "./offline.js";

const root = document.documentElement;
const RETRY_MS = 10 * 1000;
const LOOK_FOR_UPDATE_MS = 60 * 1000;

/** A reload without an answer from the server would leave the browser's own error page, where no script runs. */
const fetchSettings = async () => (await fetch("settings.json", { cache: "no-cache", mode: "same-origin", signal: AbortSignal.timeout(RETRY_MS) })).json();

async function reloadIfBroken() {
  if (root.dataset.state !== "error") return;
  const { settings } = await fetchSettings();
  const asked = new URLSearchParams(location.search).get("kiosk");
  if (asked ? ["1", "true"].includes(asked) : settings.kiosk) location.reload();
}

async function lookForUpdate() {
  const isWaiting = () => root.dataset.kiosk !== undefined && !isBusy();
  if (!isWaiting()) return;
  if (hasServiceWorker()) return void (await (await navigator.serviceWorker.ready).update());
  const { release } = await fetchSettings();
  if (release !== root.dataset.release && isWaiting()) location.reload();
}

export function reloadKioskWhenDue() {
  // The server may well be away, and the next look will come.
  const quietly = (/** @type {() => Promise<void>} */ work) => () => work().catch(() => {});
  setInterval(quietly(reloadIfBroken), RETRY_MS);
  setInterval(quietly(lookForUpdate), LOOK_FOR_UPDATE_MS);
  new MutationObserver(quietly(lookForUpdate)).observe(root, { attributeFilter: ["data-busy"] });
  // The browser's Back can bring a page to life as it was left, whoever has finished since.
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted || root.dataset.kiosk === undefined) return;
    document.body.hidden = true;
    location.reload();
  });
}
