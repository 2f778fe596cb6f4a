// The page counts time in timers of one second. This stops them and the time of day, and `passSeconds` fires them.
{
  /** @type {Map<number, {handler: Function, repeats: boolean}>} */
  const held = new Map();
  const { setTimeout: later, setInterval: every, clearTimeout: clear } = window;

  /** @type {(real: typeof later, repeats: boolean) => (handler: Function, delay: number) => number} */
  const holding = (real, repeats) => (handler, delay) => {
    if (delay !== 1000) return real(handler, delay);
    const id = later(() => {});
    held.set(id, { handler, repeats });
    return id;
  };
  /** @param {number} id */
  const release = (id) => void (held.delete(id) || clear(id));

  let now = Date.now();
  Date.now = () => now;

  /** @param {number} seconds */
  const passSeconds = async (seconds) => {
    for (let second = 0; second < seconds; second++) {
      now += 1000;
      for (const [id, { handler, repeats }] of [...held]) {
        if (repeats ? held.has(id) : held.delete(id)) handler();
      }
      await new Promise((resolve) => later(resolve));
    }
  };
  const timers = { setTimeout: holding(later, false), setInterval: holding(every, true) };
  Object.assign(window, timers, { clearTimeout: release, clearInterval: release, passSeconds });
}
