//! The NLI model: DeBERTa-v3-xsmall, whose attention scores content and relative position apart.

use burn::tensor::{Device, Tensor};

use super::{
    attention::FARTHEST,
    layers::{Block, BlockShape, Norm},
    linear::{Activation, Linear},
    matrix::Matrix,
    pack::Pack,
    tokens::{Batch, MAX_TOKENS, Tokenizer},
    trained::{Layout, Trained},
};
use crate::ModelError;

const BLOCKS: usize = 12;
/// Fine-tuning adds low-rank adapters to the top blocks and to the head.
const ADAPTED_BLOCKS: usize = 8;
const ADAPTER_RANK: usize = 8;
/// One number that multiplies the logits, so that the probabilities are calibrated.
pub const CONFIDENCE: &str = "confidence";
const SHAPE: BlockShape = BlockShape { heads: 6, epsilon: 1e-7, projection_suffix: "_proj" };
/// The row of the relative-position table for a distance of zero.
const ZERO_DISTANCE: usize = 256;
// Up to half of that, each distance has a row of its own. Longer ones would need buckets.
const _: () = assert!(MAX_TOKENS <= ZERO_DISTANCE / 2);

pub struct Deberta {
    device: Device,
    pub by_kernels: bool,
    pub tokenizer: Tokenizer,
    words: Matrix<'static>,
    norm: Norm,
    blocks: Vec<Block>,
    pooler: Linear,
    classifier: Linear,
}

impl Deberta {
    pub(super) fn load(pack: &Pack) -> Result<Self, ModelError> {
        let table = pack.matrix("deberta.encoder.rel_embeddings.weight")?;
        let distances = table.rows(ZERO_DISTANCE - FARTHEST..ZERO_DISTANCE + FARTHEST + 1, pack.device);
        let distances = SHAPE.norm(pack, "deberta.encoder")?.forward(distances);
        let blocks = (0..BLOCKS)
            .map(|index| Block::load(pack, &format!("deberta.encoder.layer.{index}"), &SHAPE, Some(&distances)));
        Ok(Self {
            device: pack.device.clone(),
            by_kernels: pack.uses_kernels(),
            tokenizer: Tokenizer::load(pack)?,
            words: pack.matrix("deberta.embeddings.word_embeddings.weight")?.into_owned(),
            norm: SHAPE.norm(pack, "deberta.embeddings")?,
            blocks: blocks.collect::<Result<_, _>>()?,
            pooler: Linear::load(pack, "pooler.dense")?,
            classifier: Linear::load(pack, "classifier")?,
        })
    }

    pub fn adapter_layout(&self) -> Layout {
        let blocks = self.blocks[BLOCKS - ADAPTED_BLOCKS..].iter().map(|block| block.adapter_layout(ADAPTER_RANK));
        let head = [&self.pooler, &self.classifier].map(|linear| linear.adapter_layout(ADAPTER_RANK));
        blocks.chain(head).flatten().chain([(CONFIDENCE.to_owned(), [1, 1])]).collect()
    }

    /// A row of logits for each input: contradiction, entailment, neutral.
    pub fn forward(&self, inputs: &[&[u32]], adapters: &Trained) -> Tensor<2> {
        let batch = Batch::new(inputs, &self.device, self.by_kernels);
        let mut hidden = self.norm.forward(self.words.rows(batch.ids(), &self.device));
        for block in &self.blocks[..BLOCKS - 1] {
            hidden = block.forward(hidden, &batch, adapters);
        }
        let first_tokens = self.blocks[BLOCKS - 1].first_tokens(hidden, &batch, adapters);
        let logits = self.classifier.forward(self.pooler.activated(first_tokens, adapters, Activation::Gelu), adapters);
        adapters.get(CONFIDENCE).into_iter().fold(logits, |logits, confidence| logits * confidence)
    }
}
