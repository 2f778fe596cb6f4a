// Every download of the page and its workers goes through here, so that each notices a stall and stays on this site.
{
  const STALL_MS = 15000;
  /** The service worker stocks and prunes the same cache. */
  const SHELF = "faultfinder-models";
  const STALLED = "the download has stalled. Check the connection, then try again";
  const CUT_SHORT = "the download was cut short. Check the connection, then try again";
  const DAMAGED = "the download arrived damaged. Try again, perhaps on another network";
  const WEB_PAGE = "the download arrived damaged: a web page came in its place. If this network wants you to sign in, do that, then try again";

  self.downloadFile = async (address, cache, onBytes = () => {}) => {
    const stall = new AbortController();
    let timer = 0;
    const awaitMore = () => {
      clearTimeout(timer);
      timer = setTimeout(() => stall.abort(), STALL_MS);
    };
    const counter = new TransformStream({
      transform(chunk, next) {
        awaitMore();
        onBytes(chunk.length);
        next.enqueue(chunk);
      },
    });
    let response;
    try {
      awaitMore();
      // The mode also refuses a redirect to another origin. A worker has no other rule against that.
      response = await fetch(address, { cache, mode: "same-origin", signal: stall.signal });
      if (response.ok) return new Response(await new Response(response.body?.pipeThrough(counter)).arrayBuffer(), response);
    } catch {
      throw Error(stall.signal.aborted ? STALLED : CUT_SHORT);
    } finally {
      clearTimeout(timer);
    }
    throw Error(`the server answered ${response.status}. Reload the page, or try again later`);
  };

  /**
   * Plain HTTP has no hash function, and there the compression's own checksum must do.
   * @param {ArrayBuffer} bytes
   * @param {Part} part
   */
  const unpack = async (bytes, part) => {
    const hash = part.sha256 && (await crypto.subtle?.digest("SHA-256", bytes));
    const hex = hash && Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, "0")).join("");
    if (!hex || hex === part.sha256) {
      const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
      const unpacked = await new Response(stream).arrayBuffer().catch(() => null);
      if (unpacked) return new Uint8Array(unpacked);
    }
    if (/^\s*</.test(new TextDecoder().decode(bytes.slice(0, 100)))) throw Error(WEB_PAGE);
    throw Error(bytes.byteLength < (part.bytes ?? 0) ? CUT_SHORT : DAMAGED);
  };

  /** @type {(part: Part, onBytes?: OnBytes) => Promise<[packed: ArrayBuffer, unpacked: Uint8Array<ArrayBuffer>]>} */
  const fetchPart = async (part, onBytes = () => {}) => {
    let reported = 0;
    /** @type {(cache: RequestCache) => ReturnType<typeof fetchPart>} */
    const attempt = async (cache) => {
      let received = 0;
      const response = await downloadFile(part.url, cache, (count) => {
        received += count;
        if (received > reported) onBytes(received - reported);
        reported = Math.max(reported, received);
      });
      const bytes = await response.arrayBuffer();
      return [bytes, await unpack(bytes, part)];
    };
    // Only the studio's code has no hash in its address.
    const isUnchanging = /[0-9a-f]{12}/.test(new URL(part.url, location.href).pathname.split("/").slice(-2).join("/"));
    // A bad copy may be the browser's own, so there is a second try past its cache.
    return attempt(isUnchanging ? "force-cache" : "no-cache").catch((error) => (error.message === STALLED ? Promise.reject(error) : attempt("reload")));
  };

  self.downloadPacked = async (part, onBytes) => (await fetchPart(part, onBytes))[1];

  // Plain HTTP has no Cache API, and there the browser's ordinary cache serves.
  const openShelf = async () => self.caches?.open(SHELF);

  self.isKept = (address) => openShelf().then(async (shelf) => Boolean(await shelf?.match(address))).catch(() => false);

  self.downloadAndKeep = async (part, onBytes, onNotKept) => {
    try {
      const kept = await (await (await openShelf())?.match(part.url))?.arrayBuffer();
      // Its hash was checked when it was put there.
      const unpacked = kept && (await unpack(kept, { url: part.url }));
      if (unpacked) {
        onBytes(kept.byteLength);
        return unpacked;
      }
    } catch {
      // The copy is damaged or storage is blocked, and either way the site has the file.
    }
    const [bytes, unpacked] = await fetchPart(part, onBytes);
    await openShelf().then((shelf) => shelf?.put(part.url, new Response(bytes))).catch(onNotKept);
    return unpacked;
  };
}
