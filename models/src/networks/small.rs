//! The small reader, and the intent model, which shares its pretrained weights.

use burn::tensor::{Device, activation::sigmoid};
use faultfinder_engine::{Entailment, ModelError, Pair};

use super::{
    batches::read_rows,
    check_width,
    deberta::Deberta,
    failed, intents,
    pack::{Pack, PackFile},
    trained::Trained,
};

pub struct SmallReader {
    pub(crate) nli: Deberta,
    adapters: Trained,
    intents: Option<Trained>,
}

impl SmallReader {
    /// The model as it was published. `pack` is a file that [`super::pack`] wrote.
    pub fn load(pack: &dyn PackFile, device: &Device) -> Result<Self, ModelError> {
        Self::from_pack(&Pack::open(pack, device)?)
    }

    pub(super) fn from_pack(pack: &Pack) -> Result<Self, ModelError> {
        Ok(Self { nli: Deberta::load(pack)?, adapters: Trained::default(), intents: None })
    }

    /// The hash is that of the model's pack. Weights that were trained on another are refused.
    pub fn trained(self, reader: &[u8], intents: &[u8], sha256: &str) -> Result<Self, ModelError> {
        let adapters = Trained::load(reader, sha256, &self.nli.adapter_layout(), &self.nli.device);
        let intents = Trained::load(intents, sha256, &intents::layout(&self.nli), &self.nli.device);
        Ok(Self {
            intents: Some(intents.map_err(failed("intents.safetensors"))?),
            adapters: adapters.map_err(failed("reader.safetensors"))?,
            ..self
        })
    }

    pub async fn entail(&self, pairs: &[Pair]) -> Result<Vec<Entailment>, ModelError> {
        self.nli.entail(pairs, &self.adapters).await
    }

    pub async fn classify(&self, message: &Pair, embedding: &[f32]) -> Result<Option<Vec<f32>>, ModelError> {
        let Some(weights) = &self.intents else { return Ok(None) };
        check_width(embedding)?;
        let logits = intents::forward(&self.nli, &[&self.nli.tokenize(message)?], embedding.to_vec(), weights);
        Ok(read_rows(vec![sigmoid(logits)]).await?.pop())
    }
}
