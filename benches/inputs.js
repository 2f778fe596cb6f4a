// Inputs of an exact number of tokens: as text for our worker, and as the same text's ids for the peer.

/**
 * What `export/main.py` says about a model.
 * @typedef {object} Description
 * @property {Record<string, number>} words
 * @property {number} start
 * @property {number} separator
 * @property {{ids: number[], output: number[]}} known
 */

let seed = 1;

/**
 * Every call gives another text, so that no cache can answer, and every run gives the same ones.
 * @param {Description} model
 * @param {number} length
 */
function phrase({ words }, length) {
  const pieces = Array.from({ length }, (_, at) => {
    const choices = Object.keys(words).filter((word) => word.startsWith(" ") === at > 0);
    seed = (seed * 48271) % 2147483647;
    return choices[seed % choices.length];
  });
  return { text: pieces.join(""), ids: pieces.map((piece) => words[piece]) };
}

/** @type {Record<string, (model: Description, tokens: number) => {ours: object, peer: object}>} */
export const SCORING = {
  encoder(model, tokens) {
    const { text, ids } = phrase(model, tokens - 2);
    return { ours: { Embed: [text] }, peer: { Score: [model.start, ...ids, model.separator] } };
  },
  nli: (model, tokens) => pair("Entail", model, tokens),
  larger: (model, tokens) => pair("Reconsider", model, tokens),
};

/** @type {(request: string, model: Description, tokens: number) => {ours: object, peer: object}} */
function pair(request, model, tokens) {
  const [premise, hypothesis] = [phrase(model, tokens / 2 - 1), phrase(model, tokens / 2 - 2)];
  return {
    ours: { [request]: [{ premise: premise.text, hypothesis: hypothesis.text }] },
    peer: { Score: [model.start, ...premise.ids, model.separator, ...hypothesis.ids, model.separator] },
  };
}

/**
 * @param {Description} model
 * @param {number} promptTokens
 * @param {number} tokens
 */
export function continuation(model, promptTokens, tokens) {
  const { text, ids } = phrase(model, promptTokens);
  return { ours: { Continue: { prompt: text, tokens } }, peer: { Continue: { ids, tokens } } };
}
