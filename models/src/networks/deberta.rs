//! The NLI model: DeBERTa-v3 in its xsmall or base size, whose attention scores content and relative position apart.

use burn::tensor::{Device, Tensor, activation::softmax};

use super::{
    attention::FARTHEST,
    batches::in_batches,
    layers::{Block, BlockShape, Norm},
    linear::{Activation, Linear},
    matrix::Matrix,
    pack::Pack,
    tokens::{Batch, MAX_TOKENS, Tokenizer},
    trained::{Layout, Trained},
};
use faultfinder_engine::{Entailment, ModelError, Pair};

pub const BLOCKS: usize = 12;
/// Fine-tuning adds low-rank adapters to the top blocks and to the head.
const ADAPTED_BLOCKS: usize = 8;
const ADAPTER_RANK: usize = 8;
/// One number that multiplies the logits, so that the probabilities are calibrated.
pub const CONFIDENCE: &str = "confidence";
const HEAD_WIDTH: usize = 64;
/// The row of the relative-position table for a distance of zero.
const ZERO_DISTANCE: usize = 256;
// Up to half of that, each distance has a row of its own. Longer ones would need buckets.
const _: () = assert!(MAX_TOKENS <= ZERO_DISTANCE / 2);

pub struct Deberta {
    pub device: Device,
    by_kernels: bool,
    tokenizer: Tokenizer,
    words: Matrix<'static>,
    norm: Norm,
    blocks: Vec<Block>,
    pooler: Linear,
    classifier: Linear,
}

impl Deberta {
    pub(super) fn load(pack: &Pack) -> Result<Self, ModelError> {
        let table = pack.matrix("deberta.encoder.rel_embeddings.weight")?;
        let (width, heads) = (table.columns, table.columns / HEAD_WIDTH);
        let shape = BlockShape { width, heads, epsilon: 1e-7, projection_suffix: "_proj" };
        let distances = table.rows(ZERO_DISTANCE - FARTHEST..ZERO_DISTANCE + FARTHEST + 1, pack.device);
        let distances = shape.norm(pack, "deberta.encoder")?.forward(distances);
        let blocks = (0..BLOCKS)
            .map(|index| Block::load(pack, &format!("deberta.encoder.layer.{index}"), &shape, Some(&distances)));
        Ok(Self {
            device: pack.device.clone(),
            by_kernels: pack.uses_kernels(),
            tokenizer: Tokenizer::load(pack)?,
            words: pack.matrix("deberta.embeddings.word_embeddings.weight")?.into_owned(),
            norm: shape.norm(pack, "deberta.embeddings")?,
            blocks: blocks.collect::<Result<_, _>>()?,
            pooler: Linear::load(pack, "pooler.dense")?,
            classifier: Linear::load(pack, "classifier")?,
        })
    }

    pub fn adapter_layout(&self) -> Layout {
        let head = [&self.pooler, &self.classifier].map(|linear| linear.adapter_layout(ADAPTER_RANK));
        self.block_adapters(ADAPTED_BLOCKS)
            .chain(head.into_iter().flatten())
            .chain([(CONFIDENCE.to_owned(), [1, 1])])
            .collect()
    }

    /// The layout of adapters on this many of the top blocks.
    pub fn block_adapters(&self, count: usize) -> impl Iterator<Item = (String, [usize; 2])> {
        self.blocks[BLOCKS - count..].iter().flat_map(|block| block.adapter_layout(ADAPTER_RANK))
    }

    pub fn tokenize(&self, pair: &Pair) -> Result<Vec<u32>, ModelError> {
        self.tokenizer.encode((pair.premise.as_str(), pair.hypothesis.as_str()))
    }

    pub async fn entail(&self, pairs: &[Pair], adapters: &Trained) -> Result<Vec<Entailment>, ModelError> {
        let inputs = pairs.iter().map(|pair| self.tokenize(pair)).collect::<Result<Vec<_>, _>>()?;
        let rows = self.in_batches(&inputs, |batch| softmax(self.forward(batch, adapters), 1)).await?;
        let verdict = |row: Vec<f32>| Entailment { contradiction: row[0], entailment: row[1], neutral: row[2] };
        Ok(rows.into_iter().map(verdict).collect())
    }

    pub async fn in_batches(
        &self,
        inputs: &[Vec<u32>],
        forward: impl Fn(&[&[u32]]) -> Tensor<2>,
    ) -> Result<Vec<Vec<f32>>, ModelError> {
        in_batches(inputs, &self.device, self.by_kernels, forward).await
    }

    /// A row for each input: the sum of the last block's outputs.
    pub fn token_sums(&self, inputs: &[&[u32]], adapters: &Trained) -> Tensor<2> {
        let batch = Batch::new(inputs, &self.device, self.by_kernels);
        batch.sums(self.through(BLOCKS, &batch, adapters))
    }

    /// The activations after the first `count` blocks.
    fn through(&self, count: usize, batch: &Batch, adapters: &Trained) -> Tensor<2> {
        let embedded = self.norm.forward(self.words.rows(batch.ids(), &self.device));
        self.blocks[..count].iter().fold(embedded, |hidden, block| block.forward(hidden, batch, adapters))
    }

    /// A row of logits for each input: contradiction, entailment, neutral.
    pub fn forward(&self, inputs: &[&[u32]], adapters: &Trained) -> Tensor<2> {
        let batch = Batch::new(inputs, &self.device, self.by_kernels);
        let hidden = self.through(BLOCKS - 1, &batch, adapters);
        let first_tokens = self.blocks[BLOCKS - 1].first_tokens(hidden, &batch, adapters);
        let logits = self.classifier.forward(self.pooler.activated(first_tokens, adapters, Activation::Gelu), adapters);
        adapters.get(CONFIDENCE).into_iter().fold(logits, |logits, confidence| logits * confidence)
    }
}
