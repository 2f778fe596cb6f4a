// Notes the kind of each request to a worker, and counts those that await their answer.
{
  /** @type {string[]} */
  const requests = [];
  let open = 0;
  const { postMessage } = Worker.prototype;
  /** @type {(this: Worker, request: object) => void} */
  const noted = function (request) {
    requests.push(...Object.keys(request));
    open++;
    this.addEventListener("message", () => open--, { once: true });
    postMessage.call(this, request);
  };
  Object.assign(Worker.prototype, { postMessage: noted });
  Object.assign(window, { requests, unanswered: () => open });
}
