// Adds Faultfinder to a vendor's page. It is published without comments and indentation, and must then fit in 5 KB.
(() => {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const site = new URL(".", script.src);
  const GAP = 16;

  /**
   * Styles are set through the CSSOM, which a strict content security policy allows.
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   */
  const make = (tag, css = "") => {
    const element = document.createElement(tag);
    element.style.cssText = css;
    return element;
  };

  /**
   * Moves the launcher to the lowest corner spot that covers no control, or else into the page's flow.
   * @param {HTMLElement} launcher
   * @param {boolean} isOpen
   */
  const place = (launcher, isOpen) => {
    const controls = [...document.querySelectorAll("a[href],button,input,select,textarea,summary")];
    const boxes = controls.flatMap((each) => (isOpen || each === launcher ? [] : [...each.getClientRects()]));
    for (let bottom = GAP; bottom < innerHeight - 3 * GAP; bottom += GAP) {
      for (const left of ["", `${GAP}px`]) {
        Object.assign(launcher.style, { position: "fixed", bottom: `${bottom}px`, left, right: left ? "" : `${GAP}px` });
        const own = launcher.getBoundingClientRect();
        if (!boxes.some((box) => box.left < own.right && own.left < box.right && box.top < own.bottom && own.top < box.bottom)) return;
      }
    }
    launcher.style.position = "static";
  };

  /** @type {Faultfinder.Api["create"]} */
  const create = ({ mode = "bubble", container, label = "Get help", theme = {}, ...options } = {}) => {
    const isBubble = mode === "bubble";
    if (!isBubble && mode !== "inline") throw TypeError(`Faultfinder has no mode "${mode}"`);
    const address = new URL(site);
    const colours = Object.entries(theme).map(([name, value]) => [`theme.${name}`, value]);
    for (const [name, value] of [...Object.entries({ ...options, host: location.origin }), ...colours]) {
      if (value !== undefined) address.searchParams.set(`${name}`, `${typeof value === "boolean" ? +value : value}`);
    }

    const root = make("div");
    const panel = make("div", isBubble
      ? "position:fixed;z-index:9999;right:8px;bottom:72px;width:min(420px,100% - 16px);height:min(680px,100% - 80px);border-radius:16px;overflow:hidden;box-shadow:0 4px 32px #0006"
      : "height:600px");
    const frame = make("iframe", "display:block;width:100%;height:100%;border:0");
    const launcher = make("button", `z-index:9999;height:48px;padding:0 20px;border:0;border-radius:24px;font:600 16px system-ui;cursor:pointer;background:${theme.accent ?? "#0b6b63"};color:${theme["on-accent"] ?? "#fff"}`);
    frame.title = label;
    frame.sandbox = "allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox allow-downloads allow-modals";

    const events = new EventTarget();
    /** @type {[string, string?][] | null} Commands that wait for `ready`. */
    let queue = [];
    let [isOpen, isTried, hasAnswered, due] = [false, false, false, 0];
    /** @type {(type: string, detail: object) => void} */
    const emit = (type, detail) => events.dispatchEvent(new CustomEvent(type, { detail }));
    /** @type {(type: string, value?: string) => void} */
    const post = (type, value) =>
      queue ? queue.push([type, value]) : frame.contentWindow?.postMessage({ faultfinder: 1, type, value }, site.origin);

    const load = () => {
      if (isTried || hasAnswered) return;
      isTried = true;
      frame.src = address.href;
      panel.append(frame);
      setTimeout(() => hasAnswered || emit("error", { code: "load-failed", message: "No answer from " + site }), 60000);
    };
    const settle = () => {
      cancelAnimationFrame(due);
      due = requestAnimationFrame(() => place(launcher, isOpen));
    };
    /** @param {boolean} open */
    const show = (open) => {
      if (!open && document.activeElement === frame) launcher.focus({ preventScroll: true });
      isOpen = open;
      panel.style.display = open ? "" : "none";
      launcher.textContent = open ? "Close" : label;
      launcher.ariaExpanded = `${open}`;
      if (open) load();
      // A frame that never answered gets another try at the next opening.
      isTried = open;
      if (isBubble) settle();
    };

    addEventListener("message", ({ source, origin, data }) => {
      if (!source || source !== frame.contentWindow || origin !== site.origin || data?.faultfinder !== 1) return;
      const { type, detail } = data;
      hasAnswered = true;
      if (type === "ready") {
        const waiting = queue;
        queue = null;
        waiting?.forEach((command) => post(...command));
      }
      if (type === "resize" && !isBubble) panel.style.height = `${Math.max(600, detail.height + GAP)}px`;
      if (type !== "dismiss") emit(type, detail);
      else if (isBubble) show(false);
    });

    if (isBubble) {
      root.append(launcher);
      launcher.type = "button";
      launcher.onclick = () => show(!isOpen);
      show(false);
      for (const type of ["scroll", "resize", "load", "transitionend"]) addEventListener(type, settle, true);
      // Our own moves are left out, or this would never rest.
      new MutationObserver((changes) => changes.some(({ target }) => !root.contains(target)) && settle())
        .observe(document, { subtree: true, childList: true, attributes: true });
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
      on(name, listener) {
        /** @param {Event} event */
        const hear = (event) => listener(/** @type {CustomEvent} */ (event).detail);
        events.addEventListener(name, hear);
        return () => events.removeEventListener(name, hear);
      },
    };
  };

  window.Faultfinder = { version: 1, create };
  if (script.dataset.mode === "manual") return;
  // In the head there is no body yet, so the widget waits in an element of its own.
  const container = make("div");
  Faultfinder.widget = create({ ...script.dataset, container });
  const attach = () => (script.closest("body") ? script.after(container) : document.body.append(container));
  if (document.body) attach();
  else addEventListener("DOMContentLoaded", attach);
})();
