// Holds a conversation in a frame, reloads it midway, and reports the end by a request. So the browser needs no driver.
{
  const frame = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));
  /** @param {string} selector */
  const find = async (selector) => {
    for (let look = 0; look < 2400; look++) {
      const failure = frame.contentDocument?.querySelector(".status button, [role=alert]")?.parentElement;
      if (failure) throw new Error(`${failure.textContent}`);
      const found = frame.contentDocument?.querySelector(selector);
      if (found) return /** @type {HTMLInputElement} */ (found);
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    throw new Error(`${selector} never appeared in ${JSON.stringify(frame.contentDocument?.documentElement.dataset)}`);
  };
  /** @param {string[]} messages */
  const say = async (...messages) => {
    for (const message of messages) {
      (await find("[data-state=ready] input")).value = message;
      (await find(".composer button")).click();
      await new Promise((resolve) => setTimeout(resolve));
      await find("[role=log][aria-busy=false]");
    }
  };

  const converse = async () => {
    await say("my laptop gets hot and shuts down", "nothing like that, it smells normal");
    await say("how would I know if the battery is swollen?", "the case is perfectly flat");
    await find("[data-offline=ready]");
    (await find("html")).dataset.state = "loading";
    frame.contentWindow?.location.reload();
    await say("that's flat too, nothing is bulging");
    // The first message has said that it shuts down, so that isn't asked.
    await say("it has stayed dry", "yes, it is scorching by then");
    await say("yes, only when I use it in bed");
    const log = await find("[role=log]");
    return [...log.querySelectorAll(".faq .asked, .outcome h2")].map((each) => each.textContent).join("|");
  };
  converse().catch(String).then((result) => fetch(`report?${result.replaceAll(" ", "_")}`));
}
