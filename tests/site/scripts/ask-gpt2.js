// Asks a real worker of its own for each request's result, free of the page's time limit.
Object.assign(window, {
  /** @type {(device: string, requests: object[]) => Promise<string>} */
  askGpt2: async (device, requests) => {
    const worker = new Worker(`${document.documentElement.dataset.code}worker-${device}_loader.js`);
    const response = () => new Promise((resolve) => (worker.onmessage = ({ data }) => data.Progress === undefined && data !== "NotKept" && resolve(data)));
    await response();
    const { generator } = await (await fetch("models/manifest.json")).json();
    const results = [];
    for (const request of [{ LoadGenerator: generator }, ...requests]) {
      worker.postMessage(request);
      results.push(await response());
    }
    return JSON.stringify(results);
  },
});
