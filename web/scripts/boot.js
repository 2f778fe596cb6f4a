// Starts the page or the studio. It is a file, so that the site needs no inline script.

import { keepOffline } from "./offline.js";
import { reloadKioskWhenDue } from "./kiosk.js";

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

/** Safari lays its keyboard over the page, where other browsers make the window smaller. */
function fitAboveKeyboard() {
  const view = visualViewport;
  view?.addEventListener("resize", () => {
    const isCovered = view.scale === 1 && view.height < root.clientHeight - 1;
    root.style.setProperty("--height", isCovered ? `${view.height}px` : "");
    if (isCovered) scrollTo(0, 0);
    dispatchEvent(new Event("resize"));
  });
}

/**
 * @param {string} tag
 * @param {object} properties
 */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @param {unknown} error */
function showFailure(error) {
  const { wordsFailed, wordsReload, wordsRetry } = root.dataset;
  const [main, splash] = [make("main", {}), make("div", { className: "splash" })];
  const cause = `${error instanceof Error ? error.message : error}`.replace(/^./, (first) => first.toUpperCase());
  splash.setAttribute("role", "alert");
  splash.append(
    make("h1", { textContent: wordsFailed }),
    `${cause}. ${wordsReload}`,
    make("a", { className: "retry", href: "", textContent: wordsRetry }),
  );
  main.append(splash);
  document.body.replaceChildren(main);
  root.dataset.state = "error";
  delete root.dataset.busy;
}

takeColoursFromHost();
fitAboveKeyboard();
if (root.dataset.offline !== undefined) {
  keepOffline();
  reloadKioskWhenDue();
}
try {
  const { wasm = "", laterWasm } = root.dataset;
  const started = downloadPacked({ url: wasm }).then((code) => wasm_bindgen({ module_or_path: code }));
  // The page's code calls this, and the new module then fills in the functions that the first one lacks.
  if (laterWasm) window.loadLaterCode = async () => WebAssembly.instantiate(await downloadPacked({ url: laterWasm }), { primary: await started });
  await started;
} catch (error) {
  showFailure(error);
}
