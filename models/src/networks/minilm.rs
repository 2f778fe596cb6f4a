//! The sentence encoder: all-MiniLM-L6-v2, a small BERT with mean pooling.

use burn::tensor::{Device, Tensor};

use super::{
    batches::in_batches,
    layers::{Block, BlockShape, Norm, WIDTH, unit_rows},
    matrix::Matrix,
    pack::Pack,
    tokens::{Batch, Tokenizer},
    trained::{Layout, Trained},
};
use faultfinder_engine::{Embedding, ModelError};

const BLOCKS: usize = 6;
const ADAPTER_RANK: usize = 8;
const SHAPE: BlockShape = BlockShape { width: WIDTH, heads: 12, epsilon: 1e-12, projection_suffix: "" };

pub struct MiniLm {
    pub device: Device,
    by_kernels: bool,
    pub tokenizer: Tokenizer,
    words: Matrix<'static>,
    positions: Matrix<'static>,
    first_segment: Tensor<2>,
    norm: Norm,
    blocks: Vec<Block>,
}

impl MiniLm {
    pub fn load(pack: &Pack) -> Result<Self, ModelError> {
        let table = |name| pack.matrix(&format!("embeddings.{name}_embeddings.weight")).map(Matrix::into_owned);
        let blocks = (0..BLOCKS).map(|index| Block::load(pack, &format!("encoder.layer.{index}"), &SHAPE, None));
        Ok(Self {
            device: pack.device.clone(),
            by_kernels: pack.uses_kernels(),
            tokenizer: Tokenizer::load(pack)?,
            words: table("word")?,
            positions: table("position")?,
            first_segment: table("token_type")?.rows(0..1, pack.device),
            norm: SHAPE.norm(pack, "embeddings")?,
            blocks: blocks.collect::<Result<_, _>>()?,
        })
    }

    /// That of the router's weights.
    pub fn adapter_layout(&self) -> Layout {
        self.blocks.iter().flat_map(|block| block.adapter_layout(ADAPTER_RANK)).collect()
    }

    pub async fn embed(&self, texts: &[String], adapters: &Trained) -> Result<Vec<Embedding>, ModelError> {
        let inputs = texts.iter().map(|text| self.tokenizer.encode(text.as_str())).collect::<Result<Vec<_>, _>>()?;
        in_batches(&inputs, &self.device, self.by_kernels, |batch| self.forward(batch, adapters)).await
    }

    /// A row of unit length for each input.
    pub fn forward(&self, inputs: &[&[u32]], adapters: &Trained) -> Tensor<2> {
        let batch = Batch::new(inputs, &self.device, self.by_kernels);
        let words = self.words.rows(batch.ids(), &self.device);
        let positions = self.positions.rows(batch.positions(), &self.device);
        let mut hidden = self.norm.forward(words + positions + self.first_segment.clone());
        for block in &self.blocks {
            hidden = block.forward(hidden, &batch, adapters);
        }
        unit_rows(batch.sums(hidden))
    }
}
