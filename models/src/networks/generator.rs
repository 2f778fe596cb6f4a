//! GPT-2 with its adapters, as the engine uses it.

use burn::tensor::Device;

use super::{
    batches::read_rows,
    failed,
    gpt2::{Cache, Gpt2},
    pack::{Pack, PackFile},
    trained::Trained,
};
use faultfinder_engine::{
    ModelError,
    respond::{LanguageModel, Token},
};

pub struct Generator {
    pub(crate) model: Gpt2,
    adapters: Trained,
}

impl Generator {
    /// The adapters that choose among a grammar's wordings.
    pub const WORDING: &[u8] = include_bytes!("../../trained/wording.safetensors");

    /// The model as it was published. `pack` is a file that [`super::pack_gpt2`] wrote.
    pub fn load(pack: &dyn PackFile, device: &Device) -> Result<Self, ModelError> {
        Self::from_pack(&Pack::open(pack, device)?)
    }

    /// The same with the weights turned into floats, for training.
    pub fn load_unpacked(pack: &dyn PackFile, device: &Device) -> Result<Self, ModelError> {
        Self::from_pack(&Pack::open(pack, device)?.unpacked())
    }

    fn from_pack(pack: &Pack) -> Result<Self, ModelError> {
        Ok(Self { model: Gpt2::load(pack)?, adapters: Trained::default() })
    }

    /// The hash is that of the model's pack. Adapters that were trained on another are refused.
    pub fn trained(self, adapters: &[u8], sha256: &str) -> Result<Self, ModelError> {
        let adapters = Trained::load(adapters, sha256, &self.model.adapter_layout(), &self.model.device)?;
        Ok(Self { adapters, ..self })
    }

    /// The likeliest token again and again, up to `most` of them, and until the text has `end`.
    pub async fn continued(&self, prompt: &str, most: usize, end: Option<char>) -> Result<String, ModelError> {
        let (mut cache, mut ids, mut text) = (Cache::default(), Vec::new(), String::new());
        let mut tokens = Token::chain(&self.tokenize(prompt)?, None, 0);
        while let Some(last) = tokens.len().checked_sub(1).filter(|_| ids.len() < most) {
            let logits = self.model.logits(&mut cache, &tokens, &[last], &self.adapters)?.narrow(0, 0, 1);
            let best = logits.argmax(1).into_data_async().await.map_err(failed("the device failed"))?;
            ids.extend(best.iter::<u32>());
            text = self.model.tokenizer.decode(&ids)?;
            if let Some((line, _)) = end.and_then(|end| text.split_once(end)) {
                return Ok(line.to_owned());
            }
            tokens = Token::chain(&ids[ids.len() - 1..], Some(cache.len() - 1), cache.len());
        }
        Ok(text)
    }
}

impl LanguageModel for Generator {
    type Memory = Cache;

    fn tokenize(&self, text: &str) -> Result<Vec<u32>, ModelError> {
        self.model.tokenizer.encode(text)
    }

    async fn read(&self, cache: &mut Cache, tokens: &[Token], wanted: &[Token]) -> Result<Vec<f32>, ModelError> {
        let scores = self.model.log_probabilities(cache, tokens, wanted, &self.adapters)?;
        Ok(read_rows(vec![scores.unsqueeze()]).await?.concat())
    }

    async fn write_line(&self, prompt: &str, most: usize) -> Result<String, ModelError> {
        self.continued(prompt, most, Some('\n')).await
    }
}
