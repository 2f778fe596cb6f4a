// Stands in for the models' worker. `FAULT` is "none", "never-load", or for a message "lose-device", "die",
// "hang", "slow" or "never-word". As GPT-2, it words every remark as "Worded." As a reader, it affirms a claim
// that shares a word in capitals with the message, and leaves all others open.
{
  const { FAULT } = /** @type {{FAULT?: string}} */ (self);
  const embedding = Array.from({ length: 384 }, (_, index) => Number(index === 0));
  const neutral = { entailment: 0.01, contradiction: 0.01, neutral: 0.98 };
  const affirmed = { entailment: 0.98, contradiction: 0.01, neutral: 0.01 };
  const read = (/** @type {{premise: string, hypothesis: string}} */ { premise, hypothesis }) =>
    premise.match(/\b[A-Z]{3,}\b/g)?.some((word) => hypothesis.includes(word)) ? affirmed : neutral;

  self.onmessage = ({ data: { LoadEncoder, LoadReader, LoadLarger, LoadGenerator, Word, Embed, Locate, Entail, Reconsider, Classify, Summarize } }) => {
    if (FAULT === "never-load") return;
    if (LoadEncoder || LoadReader || LoadLarger || LoadGenerator) postMessage("Loaded");
    else if (FAULT === "lose-device") postMessage({ Failed: "the device was lost" });
    else if (FAULT === "die") throw new Error("out of memory");
    else if (FAULT === "hang" || (Word && FAULT === "never-word")) return;
    else if (Word) postMessage({ Text: "Worded." });
    else if (Reconsider) postMessage({ Entailments: Reconsider.map(read) });
    else if (Classify || Locate) postMessage({ Embeddings: [] });
    else if (Entail) setTimeout(() => postMessage({ Entailments: Entail.map(read) }), FAULT === "slow" ? 400 : 0);
    else if (Embed || Summarize) postMessage({ Embeddings: (Embed ?? Summarize[1]).map(() => embedding) });
    else postMessage({ Failed: "the mock doesn't know this request" });
  };
  postMessage("Listening");
}
