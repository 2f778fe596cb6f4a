// Runs in the page before its own scripts, and times it from inside.

/**
 * @typedef {object} Probe
 * @property {number} [buttonsAt] Since the navigation began.
 * @property {number} [typingAt]
 * @property {Promise<{ms: number, workerMs: number}>} [turn] The one that the latest Enter began.
 */

/**
 * Is sent to the page as text, so it can use nothing else in this file.
 * @param {typeof import("../site.js").SELECTORS} selectors
 */
export function installProbe(selectors) {
  /** @type {Probe} */
  const probe = {};
  Object.assign(window, { probe });

  let workerMs = 0;
  window.Worker = class extends Worker {
    /** @type {number[]} */
    #asked = [];

    /** @param {ConstructorParameters<typeof Worker>} parameters */
    constructor(...parameters) {
      super(...parameters);
      // Added first, this runs before the page works on the response.
      this.addEventListener("message", ({ data }) => {
        const asked = data?.Progress === undefined ? this.#asked.shift() : undefined;
        if (asked !== undefined) workerMs += performance.now() - asked;
      });
    }

    /** @type {(message: unknown, options?: any) => void} */
    postMessage(message, options) {
      this.#asked.push(performance.now());
      super.postMessage(message, options);
    }
  };

  let onChange = () => {};
  new MutationObserver(() => {
    if (document.querySelector(selectors.buttonsWork)) probe.buttonsAt ??= performance.now();
    if (document.querySelector(selectors.typingWorks)) probe.typingAt ??= performance.now();
    onChange();
  }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });

  const settledText = () => document.querySelector(selectors.settledLog)?.textContent;
  /** @param {KeyboardEvent} event */
  const timeTurn = (event) => {
    if (event.key !== "Enter") return;
    const before = settledText();
    workerMs = 0;
    probe.turn = new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error("no reply came within a minute")), 60_000);
      onChange = () => {
        if ((settledText() ?? before) !== before) resolve({ ms: performance.now() - event.timeStamp, workerMs });
      };
    });
  };
  addEventListener("keydown", timeTurn, { capture: true });
}
