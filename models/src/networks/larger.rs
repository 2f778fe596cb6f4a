//! The larger reader: an NLI model with four times the weights, which is asked when the small one is unsure.

use burn::tensor::Device;
use faultfinder_engine::{Entailment, ModelError, Pair};

use super::{
    deberta::Deberta,
    failed,
    pack::{Pack, PackFile},
    trained::Trained,
};

pub struct LargerReader {
    pub(crate) nli: Deberta,
    adapters: Trained,
}

impl LargerReader {
    /// The adapters that `faultfinder train larger` made.
    pub const SHIPPED: &[u8] = include_bytes!("../../trained/larger.safetensors");

    /// The model as it was published. `pack` is a file that [`super::pack`] wrote.
    pub fn load(pack: &dyn PackFile, device: &Device) -> Result<Self, ModelError> {
        Ok(Self { nli: Deberta::load(&Pack::open(pack, device)?)?, adapters: Trained::default() })
    }

    /// The same with the weights turned into floats, for training.
    pub fn load_unpacked(pack: &dyn PackFile, device: &Device) -> Result<Self, ModelError> {
        Ok(Self { nli: Deberta::load(&Pack::open(pack, device)?.unpacked())?, adapters: Trained::default() })
    }

    /// The hash is that of the model's pack. Adapters that were trained on another are refused.
    pub fn trained(self, file: &[u8], sha256: &str) -> Result<Self, ModelError> {
        let adapters = Trained::load(file, sha256, &self.nli.adapter_layout(), &self.nli.device);
        Ok(Self { adapters: adapters.map_err(failed("larger.safetensors"))?, ..self })
    }

    pub async fn entail(&self, pairs: &[Pair]) -> Result<Vec<Entailment>, ModelError> {
        self.nli.entail(pairs, &self.adapters).await
    }
}
