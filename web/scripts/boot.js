// Starts the page or the studio. It is a file, so that the site needs no inline script.

import { keepOffline, reloadKioskOnUpdate } from "./offline.js";

const root = document.documentElement;
const query = new URLSearchParams(location.search);
const COLOURS = [
  "page", "surface", "line", "text", "muted", "accent", "on-accent", "tint", "warning", "warning-tint", "danger", "on-danger",
];

/** Only for a frame, so that a mere link can't recolour the site. */
function takeColoursFromHost() {
  for (const name of parent === window ? [] : COLOURS) {
    const colour = query.get(`theme.${name}`);
    if (colour && CSS.supports("color", colour)) root.style.setProperty(`--${name}`, colour);
  }
}

/** @param {unknown} error */
function showFailure(error) {
  const [splash, heading] = [document.createElement("div"), document.createElement("h1")];
  splash.className = "splash";
  splash.role = "alert";
  heading.textContent = "This page didn't load";
  splash.append(heading, `${error}. Reload it, or try a newer browser.`);
  const main = document.createElement("main");
  main.append(splash);
  document.body.replaceChildren(main);
  root.dataset.state = "error";
  delete root.dataset.busy;
}

takeColoursFromHost();
// Where service workers are missing or blocked, the page works without.
if (root.dataset.offline !== undefined) {
  keepOffline().catch(() => {
    root.dataset.offline = "no";
    if (!navigator.serviceWorker?.controller) reloadKioskOnUpdate();
  });
}
try {
  await wasm_bindgen({ module_or_path: root.dataset.wasm ?? "" });
} catch (error) {
  showFailure(error);
}
