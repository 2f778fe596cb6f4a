// onnxruntime-web with one model, on one thread.

/** @typedef {import("onnxruntime-web").Tensor} Tensor */

const RUNTIME = "/ort/ort.wasm.min.mjs";
/** @type {typeof import("onnxruntime-web")} */
const ort = await import(RUNTIME);
ort.env.wasm.numThreads = 1;

/** @type {import("onnxruntime-web").InferenceSession} */
let session;

/** @param {number[]} values */
const row = (values) => new ort.Tensor("int64", BigInt64Array.from(values, BigInt), [1, values.length]);

/** @param {number[]} ids */
async function score(ids) {
  /** @type {Record<string, Tensor>} */
  const inputs = { ids: row(ids), mask: row(ids.map(() => 1)), types: row(ids.map(() => 0)) };
  const { output } = await session.run(Object.fromEntries(session.inputNames.map((name) => [name, inputs[name]])));
  return [.../** @type {Float32Array} */ (output.data)];
}

/** @param {{ids: number[], tokens: number}} request */
async function generate({ ids, tokens }) {
  /** @type {Record<string, Tensor>} */
  const pasts = {};
  for (const input of session.inputMetadata) {
    if (input.isTensor && input.name.startsWith("past")) {
      pasts[input.name] = new ort.Tensor("float32", [], input.shape.map((size) => Number(size) || 0));
    }
  }
  const all = [...ids];
  for (let seen = 0; all.length < ids.length + tokens; seen = all.length - 1) {
    const unseen = all.slice(seen);
    const outputs = await session.run({ ids: row(unseen), positions: row(unseen.map((_, at) => seen + at)), ...pasts });
    for (const name in pasts) pasts[name] = outputs[name.replace("past", "present")];
    all.push(Number(outputs.output.data[0]));
  }
  return all.slice(ids.length);
}

/** @param {any} request */
async function answer({ Load, Score, Continue }) {
  if (!Load) return Score ? score(Score) : generate(Continue);
  session = await ort.InferenceSession.create(Load, { executionProviders: ["wasm"], graphOptimizationLevel: "all" });
  return "Loaded";
}

onmessage = async ({ data }) => postMessage(await answer(data).catch((error) => ({ Failed: `the peer: ${error}` })));
postMessage("Listening");

export {};
