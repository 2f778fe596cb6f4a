// On a vendor's page: sends the widget a message, and reports where that leads and what a probe says of storage.
{
  const storage = new Promise((resolve) => addEventListener("message", ({ data }) => typeof data === "string" && resolve(data)));
  /** @param {string} result */
  const report = async (result) => fetch(`report?${await storage}|${result}`);
  Faultfinder.widget?.on("step", ({ node }) => report(node));
  Faultfinder.widget?.on("error", ({ code }) => report(code));
  Faultfinder.widget?.send("nothing like that, it smells normal");
  Faultfinder.widget?.open();
}
