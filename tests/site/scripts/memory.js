// In a page or a worker: answers on a channel with the size of its WebAssembly memory.
{
  const channel = new BroadcastChannel("memory");
  const instantiate = WebAssembly.instantiate;
  /** @type {(source: BufferSource, imports: WebAssembly.Imports) => Promise<WebAssembly.WebAssemblyInstantiatedSource>} */
  const watched = async (source, imports) => {
    const result = await instantiate(source, imports);
    const memory = /** @type {WebAssembly.Memory | undefined} */ (result.instance.exports.memory);
    // The page's later code has none of its own.
    if (!memory) return result;
    const side = "document" in self ? "page" : "worker";
    channel.onmessage = ({ data }) => data === side && channel.postMessage(memory.buffer.byteLength);
    return result;
  };
  Object.assign(WebAssembly, { instantiate: watched });
}
