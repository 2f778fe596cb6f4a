//! The models as the engine sees them, each in its worker.

use std::rc::{Rc, Weak};

use faultfinder::{Embedding, Entailment, ModelError, Models, Pair, internal::Side};
use faultfinder_wire::{Request, Response};

use crate::{extra::ExtraModel, worker::Worker};

/// The larger reader gets this long for a request, and as long again for each pair. Then the small one's verdict stands.
const LARGER_LIMIT_MS: u32 = 1500;

pub struct Readers {
    pub(crate) encoder: Rc<Worker>,
    pub(crate) small: Option<Rc<Worker>>,
    pub(crate) larger: Option<Rc<ExtraModel>>,
    /// Once its owner has let go of this, nobody wants the result, and every request fails.
    pub(crate) interest: Option<Weak<()>>,
}

impl Readers {
    pub fn encoder_only(encoder: Rc<Worker>) -> Self {
        Self { encoder, small: None, larger: None, interest: None }
    }

    pub(crate) fn ensure_wanted(&self) -> Result<(), ModelError> {
        match self.interest.as_ref().is_some_and(|interest| interest.strong_count() == 0) {
            true => Err(ModelError("the message is outdated".into())),
            false => Ok(()),
        }
    }

    fn encoder(&self) -> Result<&Worker, ModelError> {
        self.ensure_wanted().map(|()| &*self.encoder)
    }

    fn small(&self) -> Result<&Worker, ModelError> {
        self.ensure_wanted()?;
        self.small.as_deref().ok_or_else(|| ModelError("the small reader hasn't arrived".into()))
    }
}

impl Models for Readers {
    async fn embed(&self, texts: &[String]) -> Result<Vec<Embedding>, ModelError> {
        self.encoder()?.embeddings(Request::Embed(texts.to_vec())).await
    }

    async fn summarize(&self, side: Side, sequences: &[Vec<Embedding>]) -> Result<Vec<Embedding>, ModelError> {
        self.encoder()?.embeddings(Request::Summarize(side, sequences.to_vec())).await
    }

    async fn locate(&self, complaint: &str) -> Result<Option<Embedding>, ModelError> {
        Ok(self.encoder()?.embeddings(Request::Locate(complaint.to_owned())).await?.pop())
    }

    async fn entail(&self, pairs: &[Pair]) -> Result<Vec<Entailment>, ModelError> {
        self.small()?.entail(pairs).await
    }

    async fn classify(&self, message: &Pair, embedding: &[f32]) -> Result<Option<Vec<f32>>, ModelError> {
        Ok(self.small()?.embeddings(Request::Classify(message.clone(), embedding.to_vec())).await?.pop())
    }

    async fn reconsider(&self, pairs: &[Pair]) -> Result<Option<Vec<Entailment>>, ModelError> {
        self.ensure_wanted()?;
        let Some(larger) = self.larger.clone() else { return Ok(None) };
        Ok(match larger.ask(Request::Reconsider(pairs.to_vec()), LARGER_LIMIT_MS * (1 + pairs.len() as u32)).await {
            Some(Response::Entailments(verdicts)) => Some(verdicts),
            _ => None,
        })
    }
}
