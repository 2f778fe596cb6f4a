// Asks a worker one thing at a time. Ours and the peer's answer alike: see `web/wire`.

export class Channel {
  /** @param {Worker} worker */
  constructor(worker) {
    this.worker = worker;
  }

  /** @returns {Promise<any>} */
  next() {
    return new Promise((resolve, reject) => {
      this.worker.onerror = (event) => reject(new Error(event.message ?? "a worker's script didn't load"));
      this.worker.onmessage = ({ data }) => {
        if (data.Failed !== undefined) reject(new Error(data.Failed));
        else if (data.Progress === undefined) resolve(data);
      };
    });
  }

  /** @param {object} request */
  async ask(request) {
    const start = performance.now();
    this.worker.postMessage(request);
    const response = await this.next();
    return { ms: performance.now() - start, response };
  }
}
