// A static host on the loopback address, which notes what it sends.

import { once } from "node:events";
import { createReadStream, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** @typedef {{path: string, file: string, bytes: number, at: number}} Sent */

/**
 * @param {Record<string, string>} folders By the path that each is served under. The first match wins.
 * @param {Record<string, string>} headers
 * @param {number} bytesASecond For all responses together, as on one line.
 */
export async function serve(folders, headers = {}, bytesASecond = Infinity) {
  /** @type {Sent[]} */
  const sent = [];
  let lineFreeAt = 0;
  /** @param {AsyncIterable<Buffer>} chunks */
  async function* throttled(chunks) {
    for await (const chunk of chunks) {
      lineFreeAt = Math.max(lineFreeAt, performance.now()) + (1000 * chunk.length) / bytesASecond;
      if (bytesASecond < Infinity) await sleep(lineFreeAt - performance.now());
      yield chunk;
    }
  }
  const server = createServer((request, response) => {
    // Parsing resolves every "..", so a path can't leave its folder.
    const path = new URL(`http://localhost${request.url}`).pathname.replace(/\/$/, "/index.html");
    const [prefix, folder] = Object.entries(folders).find(([prefix]) => path.startsWith(prefix)) ?? [];
    const file = prefix && folder ? join(folder, path.slice(prefix.length)) : "";
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return void response.writeHead(404).end();

    // Like a plain host, it promises nothing about freshness: keeping the models is the site's job.
    const ETag = `"${stats.size}-${stats.mtimeMs}"`;
    const common = { ...headers, ETag, "Cache-Control": "no-cache" };
    if (request.headers["if-none-match"] === ETag) return void response.writeHead(304, common).end();
    const type = TYPES[extname(file)] ?? "application/octet-stream";
    response.writeHead(200, { ...common, "Content-Type": type, "Content-Length": stats.size });
    if (request.method === "HEAD") return void response.end();
    sent.push({ path, file, bytes: stats.size, at: Date.now() });
    // A browser may hang up.
    pipeline(createReadStream(file, { highWaterMark: bytesASecond < Infinity ? 16384 : 65536 }), throttled, response).catch(() => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${port}`, sent, close: () => server.close().closeAllConnections() };
}
