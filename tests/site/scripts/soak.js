// `converse` plays whole conversations on a kiosk, by buttons and with a typed opening, and counts their outcomes.
{
  let played = 0;
  const pause = () => new Promise((resolve) => setTimeout(resolve));
  /** @param {string} label */
  const find = (label) => [...document.querySelectorAll("button")].find((button) => button.textContent === label);
  /** @param {HTMLElement | undefined} button */
  const press = async (button) => {
    if (!button) throw new Error(`a button is missing in: ${document.body.textContent}`);
    button.click();
    do await pause();
    while (document.querySelector("[aria-busy=true]"));
  };

  const converseOnce = async () => {
    played++;
    await press(find("Start"));
    /** @type {HTMLInputElement} */ (document.querySelector("input")).value = `no, not once in ${played} days`;
    await press(/** @type {HTMLElement} */ (document.querySelector(".composer button")));
    for (let step = 0; step < 30 && !document.querySelector(".outcome"); step++) {
      const options = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".offer button")]);
      await press(options[(played >> step) % options.length]);
    }
    const hasOutcome = Boolean(document.querySelector(".outcome"));
    if (hasOutcome) {
      await press(find("Take this with you"));
      await press(find("Close"));
    }
    await press(find("Finish"));
    return hasOutcome;
  };

  /** @param {number} count */
  const converse = async (count) => {
    let outcomes = 0;
    for (let index = 0; index < count; index++) outcomes += Number(await converseOnce());
    return outcomes;
  };
  Object.assign(window, { converse });
}
