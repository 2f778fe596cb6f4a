//! The models on Burn. Nothing here knows of charts.

#![allow(clippy::large_enum_variant, reason = "a tensor's handle is large, but nothing beside the weights behind it")]

mod attention;
mod batches;
mod compact;
pub(crate) mod deberta;
mod encoder;
mod generator;
pub(crate) mod gpt2;
mod gpt2_pack;
pub(crate) mod hred;
pub(crate) mod intents;
mod larger;
pub(crate) mod layers;
mod linear;
pub(crate) mod matrix;
mod minilm;
mod pack;
mod quantize;
mod small;
mod tokens;
pub(crate) mod trained;
mod vocabulary;

pub use burn::tensor::Device;
pub use compact::compact;
pub use encoder::Encoder;
pub use generator::Generator;
pub use gpt2_pack::pack_gpt2;
pub use larger::LargerReader;
pub use pack::{PackFile, Precision, pack};
pub use small::SmallReader;

use faultfinder_engine::{Embedding, Entailment, ModelError, Models, Pair, interpret::models::Side};
use layers::WIDTH;
use pack::Pack;

/// The files that `faultfinder train` writes.
#[derive(Clone, Copy)]
pub struct TrainedFiles<'a> {
    /// The NLI model's adapters.
    pub reader: &'a [u8],
    /// HRED's recurrent layer.
    pub scorer: &'a [u8],
    /// The intent model's adapters and head.
    pub intents: &'a [u8],
    /// The encoder's adapters for first messages.
    pub router: &'a [u8],
}

impl TrainedFiles<'static> {
    pub const SHIPPED: Self = Self {
        reader: include_bytes!("../../trained/reader.safetensors"),
        scorer: include_bytes!("../../trained/scorer.safetensors"),
        intents: include_bytes!("../../trained/intents.safetensors"),
        router: include_bytes!("../../trained/router.safetensors"),
    };
}

/// The models that read messages, loaded on one device.
pub struct Networks {
    #[cfg_attr(not(feature = "train"), expect(dead_code))]
    pub(crate) device: Device,
    pub(crate) encoder: Encoder,
    pub(crate) small: SmallReader,
    /// It is loaded apart from the others, and may be left out.
    pub larger: Option<LargerReader>,
}

impl Networks {
    /// The models as they were published. `encoder` and `nli` are files that [`pack`] wrote.
    pub fn load(encoder: &[u8], nli: &[u8], device: &Device) -> Result<Self, ModelError> {
        Self::from_packs(&Pack::open(&encoder, device)?, &Pack::open(&nli, device)?)
    }

    /// The same with the weights turned into floats, for training.
    pub fn load_unpacked(encoder: &[u8], nli: &[u8], device: &Device) -> Result<Self, ModelError> {
        Self::from_packs(&Pack::open(&encoder, device)?.unpacked(), &Pack::open(&nli, device)?.unpacked())
    }

    fn from_packs(encoder: &Pack, nli: &Pack) -> Result<Self, ModelError> {
        let device = nli.device.clone();
        Ok(Self { device, encoder: Encoder::from_pack(encoder)?, small: SmallReader::from_pack(nli)?, larger: None })
    }

    /// The hashes are those of the models' packs. Weights that were trained on others are refused.
    pub fn trained(self, files: TrainedFiles, encoder_sha256: &str, nli_sha256: &str) -> Result<Self, ModelError> {
        Ok(Self {
            encoder: self.encoder.trained(files.scorer, files.router, encoder_sha256)?,
            small: self.small.trained(files.reader, files.intents, nli_sha256)?,
            ..self
        })
    }
}

/// The GPU, through Burn's wgpu backend.
#[cfg(feature = "webgpu")]
pub async fn webgpu_device() -> Result<Device, ModelError> {
    Device::wgpu_options().init_async().await.map_err(failed("WebGPU didn't start"))
}

impl Models for Networks {
    async fn embed(&self, texts: &[String]) -> Result<Vec<Embedding>, ModelError> {
        self.encoder.embed(texts).await
    }

    async fn locate(&self, complaint: &str) -> Result<Option<Embedding>, ModelError> {
        self.encoder.locate(complaint).await
    }

    async fn summarize(&self, side: Side, sequences: &[Vec<Embedding>]) -> Result<Vec<Embedding>, ModelError> {
        self.encoder.summarize(side, sequences).await
    }

    async fn entail(&self, pairs: &[Pair]) -> Result<Vec<Entailment>, ModelError> {
        self.small.entail(pairs).await
    }

    async fn classify(&self, message: &Pair, embedding: &[f32]) -> Result<Option<Vec<f32>>, ModelError> {
        self.small.classify(message, embedding).await
    }

    async fn reconsider(&self, pairs: &[Pair]) -> Result<Option<Vec<Entailment>>, ModelError> {
        let Some(larger) = &self.larger else { return Ok(None) };
        larger.entail(pairs).await.map(Some)
    }
}

fn check_width(embedding: &[f32]) -> Result<(), ModelError> {
    if embedding.len() == WIDTH { Ok(()) } else { Err(ModelError("the embeddings are not this encoder's".into())) }
}

pub(crate) fn failed<E: std::fmt::Display>(what: &str) -> impl Fn(E) -> ModelError {
    move |error| ModelError(format!("{what}: {error}"))
}
