//! The sentence encoder with the router and HRED. It is enough to find a first message's chart.

use burn::tensor::Device;
use faultfinder_engine::{Embedding, ModelError, interpret::models::Side};

use super::{
    batches::read_rows,
    check_width, failed, hred,
    minilm::MiniLm,
    pack::{Pack, PackFile},
    trained::Trained,
};

pub struct Encoder {
    pub(crate) model: MiniLm,
    pub(crate) recurrent: Trained,
    router: Option<Trained>,
}

impl Encoder {
    /// The model as it was published. `pack` is a file that [`super::pack`] wrote.
    pub fn load(pack: &dyn PackFile, device: &Device) -> Result<Self, ModelError> {
        Self::from_pack(&Pack::open(pack, device)?)
    }

    pub(super) fn from_pack(pack: &Pack) -> Result<Self, ModelError> {
        Ok(Self { model: MiniLm::load(pack)?, recurrent: Trained::default(), router: None })
    }

    /// The hash is that of the model's pack. Weights that were trained on another are refused.
    pub fn trained(self, scorer: &[u8], router: &[u8], sha256: &str) -> Result<Self, ModelError> {
        let recurrent = Trained::load(scorer, sha256, &hred::layout(), &Device::flex());
        let router = Trained::load(router, sha256, &self.model.adapter_layout(), &self.model.device);
        Ok(Self {
            router: Some(router.map_err(failed("router.safetensors"))?),
            recurrent: recurrent.map_err(failed("scorer.safetensors"))?,
            ..self
        })
    }

    pub async fn embed(&self, texts: &[String]) -> Result<Vec<Embedding>, ModelError> {
        self.model.embed(texts, &Trained::default()).await
    }

    pub async fn locate(&self, complaint: &str) -> Result<Option<Embedding>, ModelError> {
        let Some(router) = &self.router else { return Ok(None) };
        Ok(self.model.embed(&[complaint.to_owned()], router).await?.pop())
    }

    pub async fn summarize(&self, side: Side, sequences: &[Vec<Embedding>]) -> Result<Vec<Embedding>, ModelError> {
        for sequence in sequences {
            check_width(sequence.first().map_or(&[], Vec::as_slice))?;
            sequence.iter().try_for_each(|embedding| check_width(embedding))?;
        }
        // Always on the CPU: it is a hundred tiny operations, and a GPU would add a wait for their result.
        let batch = (!sequences.is_empty()).then(|| hred::forward(&self.recurrent, side, sequences, &Device::flex()));
        read_rows(Vec::from_iter(batch)).await
    }
}
