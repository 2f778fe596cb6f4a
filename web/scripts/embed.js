// Adds Faultfinder to a vendor's page. Minified, it must fit in 5 KB.
{
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const site = new URL(".", script.src);
  const GAP = 16;
  const INLINE_HEIGHT = 600;
  const PATIENCE_MS = 60000;
  const SANDBOX = "allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox allow-downloads allow-modals";

  /**
   * Styles are set through the CSSOM, which a strict content security policy allows.
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {Record<string, string | number>} styles
   * @param {string} [priority]
   */
  const make = (tag, styles = {}, priority) => {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(styles)) element.style.setProperty(name, `${value}`, priority);
    return element;
  };

  /** @typedef {{side: string, offset: number, background: string, color: string}} Look */

  /**
   * Every rule is important, or the host's own rules for buttons could win.
   * @param {Look} look
   */
  const makeLauncher = ({ side, offset, background, color }) =>
    make("button", {
      all: "revert", position: "fixed", [side]: `${GAP}px`, bottom: `${offset}px`, "z-index": 9999,
      height: "48px", padding: "0 20px", border: 0, "border-radius": "24px",
      font: "600 16px system-ui", cursor: "pointer", background, color,
    }, "important");

  /** @param {Look} look */
  const makeBubble = ({ side, offset }) =>
    make("div", {
      position: "fixed", [side]: "8px", bottom: `${offset + 56}px`, "z-index": 9999,
      width: "min(420px, 100% - 16px)", height: `min(680px, 100% - ${offset + 64}px)`,
      "border-radius": "16px", overflow: "hidden", "box-shadow": "0 4px 32px #0006",
    }, "important");

  /**
   * The launcher's words in the language that the page inside will pick.
   * @param {string | undefined} lang
   */
  const wordsIn = (lang) => [lang ?? "", ...navigator.languages].map((tag) => tag && WORDS[tag.slice(0, 2)]).find(Boolean) || WORDS[""] || [];

  /** @param {Omit<Faultfinder.Options, "mode">} options */
  const addressFor = ({ fields, theme = {}, ...options }) => {
    // Widgets are made in the same order on each load, so each finds its own conversation again.
    // Each tag runs this script anew, so those that would share one are counted on the window.
    const count = Symbol.for(`Faultfinder ${site} ${options.chart} ${options.lang}`);
    const earlier = Reflect.get(window, count) ?? 0;
    Reflect.set(window, count, earlier + 1);
    const parameters = {
      instance: earlier ? earlier + 1 : undefined,
      ...options,
      ...Object.fromEntries(Object.entries(theme).map(([name, value]) => [`theme.${name}`, value])),
      fields: typeof fields === "object" ? JSON.stringify(fields) : fields,
      host: location.origin,
    };
    const address = new URL(site);
    for (const [name, value] of Object.entries(parameters)) {
      if (value !== undefined) address.searchParams.set(name, `${typeof value === "boolean" ? +value : value}`);
    }
    return address.href;
  };

  /** @type {Faultfinder.Api["create"]} */
  const create = ({ mode = "bubble", container, label, side = "right", offset = GAP, colour, ...options } = {}) => {
    const isBubble = mode === "bubble";
    if (!isBubble && mode !== "inline") throw TypeError(`Faultfinder has no mode "${mode}"`);
    if (side !== "left" && side !== "right") throw TypeError(`Faultfinder has no side "${side}"`);
    const [invitation = "", closing = ""] = wordsIn(options.lang);
    const { accent = "#0b6b63", "on-accent": color = "#fff" } = options.theme ?? {};
    const look = { side, offset: +offset, background: colour ?? accent, color };

    const [address, root, launcher] = [addressFor(options), make("div"), makeLauncher(look)];
    const panel = isBubble ? makeBubble(look) : make("div", { height: `${INLINE_HEIGHT}px` });
    const frame = make("iframe", { display: "block", width: "100%", height: "100%", border: 0 }, "important");
    frame.title = label ??= invitation;
    frame.setAttribute("sandbox", SANDBOX);

    const events = new EventTarget();
    /** @type {[string, string?][] | null} Commands that wait for `ready`. */
    let queue = [];
    let [isOpen, isTried, hasAnswered, hasFailed] = [false, false, false, false];
    /** @type {(type: string, detail: object) => void} */
    const emit = (type, detail) => events.dispatchEvent(new CustomEvent(type, { detail }));
    /** @type {(type: string, value?: string) => void} */
    const post = (type, value) =>
      queue ? queue.push([type, value]) : frame.contentWindow?.postMessage({ faultfinder: 1, type, value }, site.origin);

    const load = () => {
      if (isTried || (hasAnswered && !hasFailed)) return;
      [isTried, hasFailed] = [true, false];
      frame.src = address;
      panel.append(frame);
      setTimeout(() => hasAnswered || emit("error", { code: "load-failed", message: `No answer from ${site}` }), PATIENCE_MS);
    };
    /** @param {boolean} open */
    const show = (open) => {
      if (!open && document.activeElement === frame) launcher.focus({ preventScroll: true });
      isOpen = open;
      panel.style.setProperty("display", open ? "block" : "none", "important");
      launcher.textContent = open ? closing : label;
      launcher.setAttribute("aria-expanded", `${open}`);
      if (open) load();
      // A frame that failed, or never answered, has another try at the next opening.
      isTried = open;
    };

    addEventListener("message", ({ source, origin, data }) => {
      if (!source || source !== frame.contentWindow || origin !== site.origin || data?.faultfinder !== 1) return;
      const { type, detail } = data;
      hasAnswered = true;
      if (type === "ready" || detail.code === "load-failed") hasFailed = type === "error";
      if (type === "ready") {
        const waiting = queue;
        queue = null;
        waiting?.forEach((command) => post(...command));
      }
      if (type === "resize" && !isBubble) panel.style.height = `${Math.max(INLINE_HEIGHT, detail.height + GAP)}px`;
      if (type !== "dismiss") emit(type, detail);
      else if (isBubble) show(false);
    });

    if (isBubble) {
      root.append(launcher);
      launcher.type = "button";
      launcher.onclick = () => show(!isOpen);
      // Until the user enters the frame, their keys go to the host. Safari doesn't even focus a clicked button.
      addEventListener("keydown", ({ key, target }) => {
        if (key === "Escape" && isOpen && (target === launcher || target === document.body)) show(false);
      });
      show(false);
    } else {
      new IntersectionObserver((seen) => seen.some((each) => each.isIntersecting) && load()).observe(panel);
    }
    root.append(panel);
    (container ?? document.body).append(root);

    return {
      open: () => show(true),
      close: () => show(false),
      restart: () => post("restart"),
      choose: (chart) => post("choose", chart),
      send: (text) => post("send", text),
      confirmHandover: (id, hasArrived = true) => post(hasArrived ? "delivered" : "undelivered", id),
      on(name, listener) {
        /** @param {Event} event */
        const hear = (event) => listener(/** @type {CustomEvent} */ (event).detail);
        events.addEventListener(name, hear);
        return () => events.removeEventListener(name, hear);
      },
    };
  };

  window.Faultfinder = { version: 1, create };
  if (script.dataset.mode !== "manual") {
    // In the head there is no body yet, so the widget waits in an element of its own.
    const container = make("div");
    Faultfinder.widget = create({ ...script.dataset, container });
    const attach = () => (script.closest("body") ? script.after(container) : document.body.append(container));
    if (document.body) attach();
    else addEventListener("DOMContentLoaded", attach);
  }
}
