// In a page or a worker: answers on a channel with the size of its WebAssembly memory.
{
  const channel = new BroadcastChannel("memory");
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (source, imports) => {
    const result = await instantiate(source, imports);
    const memory = /** @type {WebAssembly.Memory} */ (result.instance.exports.memory);
    const side = "document" in self ? "page" : "worker";
    channel.onmessage = ({ data }) => data === side && channel.postMessage(memory.buffer.byteLength);
    return result;
  };
}
