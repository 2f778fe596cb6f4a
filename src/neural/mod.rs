//! The models on Burn. Nothing here knows of charts.

#![allow(clippy::large_enum_variant, reason = "a tensor's handle is large, but nothing beside the weights behind it")]

mod attention;
pub(crate) mod deberta;
mod generator;
pub(crate) mod gpt2;
mod gpt2_pack;
pub(crate) mod hred;
mod layers;
mod linear;
mod matrix;
mod minilm;
mod pack;
mod quantize;
mod tokens;
pub(crate) mod trained;
mod vocabulary;

pub use burn::tensor::Device;
pub use generator::Generator;
pub use gpt2_pack::pack_gpt2;
pub use pack::{Precision, pack};

use burn::tensor::{Tensor, activation::softmax};

use crate::{Embedding, Entailment, ModelError, Models, Pair, understand::models::Side};
use deberta::Deberta;
use layers::WIDTH;
use minilm::MiniLm;
use pack::Pack;
use trained::Trained;

/// A batch on the CPU shares the reading of each weight. Larger ones fall out of the processor's cache.
const CPU_BATCH_TOKENS: usize = 2 * tokens::MAX_TOKENS;

/// The files that `faultfinder train` writes.
#[derive(Clone, Copy)]
pub struct TrainedFiles<'a> {
    /// The NLI model's adapters.
    pub reader: &'a [u8],
    /// HRED's recurrent layer.
    pub scorer: &'a [u8],
}

impl TrainedFiles<'static> {
    pub const SHIPPED: Self = Self {
        reader: include_bytes!("../../models/trained/reader.safetensors"),
        scorer: include_bytes!("../../models/trained/scorer.safetensors"),
    };
}

/// All models, loaded on one device.
pub struct Networks {
    pub(crate) device: Device,
    encoder: MiniLm,
    pub(crate) nli: Deberta,
    adapters: Trained,
    pub(crate) recurrent: Trained,
}

impl Networks {
    /// The models as they were published. `encoder` and `nli` are files that [`pack`] wrote.
    pub fn load(encoder: &[u8], nli: &[u8], device: &Device) -> Result<Self, ModelError> {
        Self::from_packs(&Pack::open(encoder, device)?, &Pack::open(nli, device)?)
    }

    /// The same with the weights turned into floats, for training.
    pub fn load_unpacked(encoder: &[u8], nli: &[u8], device: &Device) -> Result<Self, ModelError> {
        Self::from_packs(&Pack::open(encoder, device)?.unpacked(), &Pack::open(nli, device)?.unpacked())
    }

    fn from_packs(encoder: &Pack, nli: &Pack) -> Result<Self, ModelError> {
        Ok(Self {
            device: nli.device.clone(),
            encoder: MiniLm::load(encoder)?,
            nli: Deberta::load(nli)?,
            adapters: Trained::default(),
            recurrent: Trained::default(),
        })
    }

    /// The hashes are those of the loaded packs. Weights that were trained on others are refused.
    pub fn trained(self, files: TrainedFiles, encoder_sha256: &str, nli_sha256: &str) -> Result<Self, ModelError> {
        let adapters = Trained::load(files.reader, nli_sha256, &self.nli.adapter_layout(), &self.device);
        let recurrent = Trained::load(files.scorer, encoder_sha256, &hred::layout(), &Device::flex());
        Ok(Self {
            adapters: adapters.map_err(failed("reader.safetensors"))?,
            recurrent: recurrent.map_err(failed("scorer.safetensors"))?,
            ..self
        })
    }

    /// Runs inputs of like length together, and returns their rows in the order given.
    pub(crate) async fn in_batches(
        &self,
        inputs: &[Vec<u32>],
        forward: impl Fn(&[&[u32]]) -> Tensor<2>,
    ) -> Result<Vec<Vec<f32>>, ModelError> {
        let mut order: Vec<usize> = (0..inputs.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(inputs[index].len()));
        let sorted: Vec<&[u32]> = order.iter().map(|&index| inputs[index].as_slice()).collect();

        let (mut rest, mut results) = (&sorted[..], Vec::new());
        while let Some(longest) = rest.first().map(|input| input.len()) {
            // A GPU keeps to one input at a time, so that it meets few shapes.
            let most = if self.device == Device::flex() { CPU_BATCH_TOKENS / longest } else { 1 };
            let needs_little_padding = |input: &&&[u32]| self.nli.by_kernels || 4 * input.len() >= 3 * longest;
            let alike = rest.iter().take(most).take_while(needs_little_padding).count();
            let (batch, after) = rest.split_at(alike);
            results.push(forward(batch));
            rest = after;
        }
        let mut rows: Vec<_> = order.into_iter().zip(read_rows(results).await?).collect();
        rows.sort_by_key(|(index, _)| *index);
        Ok(rows.into_iter().map(|(_, row)| row).collect())
    }

    pub(crate) fn tokenize(&self, pair: &Pair) -> Result<Vec<u32>, ModelError> {
        self.nli.tokenizer.encode((pair.premise.as_str(), pair.hypothesis.as_str()))
    }
}

/// The GPU, through Burn's wgpu backend.
#[cfg(feature = "webgpu")]
pub async fn webgpu_device() -> Result<Device, ModelError> {
    Device::wgpu_options().init_async().await.map_err(failed("WebGPU didn't start"))
}

impl Models for Networks {
    async fn embed(&self, texts: &[String]) -> Result<Vec<Embedding>, ModelError> {
        let inputs = texts.iter().map(|text| self.encoder.tokenizer.encode(text.as_str()));
        self.in_batches(&inputs.collect::<Result<Vec<_>, _>>()?, |batch| self.encoder.forward(batch)).await
    }

    async fn entail(&self, pairs: &[Pair]) -> Result<Vec<Entailment>, ModelError> {
        let inputs = pairs.iter().map(|pair| self.tokenize(pair)).collect::<Result<Vec<_>, _>>()?;
        let rows = self.in_batches(&inputs, |batch| softmax(self.nli.forward(batch, &self.adapters), 1)).await?;
        let verdict = |row: Vec<f32>| Entailment { contradiction: row[0], entailment: row[1], neutral: row[2] };
        Ok(rows.into_iter().map(verdict).collect())
    }

    async fn summarize(&self, side: Side, sequences: &[Vec<Embedding>]) -> Result<Vec<Embedding>, ModelError> {
        if sequences.iter().any(|sequence| sequence.is_empty() || sequence.iter().any(|row| row.len() != WIDTH)) {
            return Err(ModelError("the embeddings are not this encoder's".into()));
        }
        // Always on the CPU: it is a hundred tiny operations, and a GPU would add a wait for their result.
        let batch = (!sequences.is_empty()).then(|| hred::forward(&self.recurrent, side, sequences, &Device::flex()));
        read_rows(Vec::from_iter(batch)).await
    }
}

/// Reads all results in one transfer, since each transfer waits for the device.
async fn read_rows(rows: Vec<Tensor<2>>) -> Result<Vec<Vec<f32>>, ModelError> {
    let Some([_, width]) = rows.first().map(Tensor::dims) else {
        return Ok(Vec::new());
    };
    let data = Tensor::cat(rows, 0).into_data_async().await.map_err(failed("the device failed"))?;
    let values: Vec<f32> = data.try_into_vec().map_err(failed("the device's result is unreadable"))?;
    if !values.iter().all(|value| value.is_finite()) {
        return Err(ModelError("the device computed a value that is not a number".into()));
    }
    Ok(values.chunks(width).map(<[f32]>::to_vec).collect())
}

pub(crate) fn failed<E: std::fmt::Display>(what: &str) -> impl Fn(E) -> ModelError {
    move |error| ModelError(format!("{what}: {error}"))
}
