//! SA-FloNet's generator: a reply from the history and a retrieved document, which is marginalized over the top k.
//!
//! No grammar constrains it, so it can say what is untrue. It is for experiments, and the page never runs it.

use super::{Session, Turn};
use crate::{
    chart::Chart,
    interpret::{
        models::{ModelError, Models},
        vector::{best_first, normalized},
    },
    respond::{END, LanguageModel, Part, Token, clipped},
    session::Error,
};

pub const TOP_K: usize = 3;
/// A document with a smaller share of the top k's scores gets no reply of its own.
const WORTH_WRITING: f32 = 0.05;
const MOST_TOKENS: usize = 80;
/// How many bytes of an utterance in the history, and of a document or a reply, the model reads.
const READ: [usize; 2] = [100, 300];

/// The last two utterances.
pub fn history_prompt(agent: &str, user: &str) -> String {
    format!("Agent: {}\nUser: {}\nSource:", clipped(agent, READ[0]), clipped(user, READ[0]))
}

/// One reply under several documents. Their tokens share the history.
pub struct Readings {
    pub tokens: Vec<Token>,
    /// The reply's tokens, under each document in turn.
    pub wanted: Vec<Token>,
    pub reply_length: usize,
}

impl Readings {
    pub fn new(
        history: &str,
        chart: &Chart,
        documents: &[usize],
        reply: &str,
        model: &impl LanguageModel,
    ) -> Result<Self, ModelError> {
        let reply = model.tokenize(&format!(" {}{END}", clipped(reply, READ[1])))?;
        let (mut tokens, mut wanted) = (Token::chain(&model.tokenize(history)?, None, 0), Vec::new());
        let end_of_history = tokens.len() - 1;
        for &document in documents {
            let ids = [model.tokenize(&document_prompt(chart, document))?, reply.clone()].concat();
            tokens.extend(Token::chain(&ids, Some(end_of_history), tokens.len()));
            wanted.extend(&tokens[tokens.len() - reply.len()..]);
            // Nothing is predicted from the last.
            tokens.pop();
        }
        Ok(Self { tokens, wanted, reply_length: reply.len() })
    }

    /// The reply's log-likelihood under each document.
    pub async fn log_likelihoods<M: LanguageModel>(&self, model: &M) -> Result<Vec<f32>, ModelError> {
        let scores = model.read(&mut M::Memory::default(), &self.tokens, &self.wanted).await?;
        Ok(scores.chunks(self.reply_length).map(|scores| scores.iter().sum()).collect())
    }
}

pub fn document_text(chart: &Chart, document: usize) -> &str {
    document.checked_sub(chart.nodes.len()).map_or_else(|| &chart.nodes[document].text, |faq| &chart.faqs[faq].answer)
}

fn document_prompt(chart: &Chart, document: usize) -> String {
    format!(" {}\nAgent:", clipped(document_text(chart, document), READ[1]))
}

/// Each document's share of the marginal likelihood, and that likelihood's logarithm.
pub fn posterior(priors: &[f32], log_likelihoods: &[f32]) -> (Vec<f32>, f32) {
    let logs: Vec<f32> = priors.iter().zip(log_likelihoods).map(|(prior, log)| prior.max(1e-30).ln() + log).collect();
    let top = logs.iter().copied().fold(f32::MIN, f32::max);
    let shares: Vec<f32> = logs.iter().map(|log| (log - top).exp()).collect();
    let total = top + shares.iter().sum::<f32>().ln();
    (normalized(shares), total)
}

impl Session {
    /// Replaces the reply to the latest message by the likeliest of those that its best documents give.
    #[doc(hidden)]
    pub async fn generate(&mut self, model: &impl LanguageModel) -> Result<&Turn, Error> {
        let (Some(chart), (documents, priors)) = (self.chart(), self.top_documents()) else { return Ok(self.turn()) };
        let mut replies = Vec::new();
        for (&document, _) in documents.iter().zip(priors).filter(|&(_, prior)| prior >= WORTH_WRITING) {
            replies.push(model.write_line(&(self.history() + &document_prompt(chart, document)), MOST_TOKENS).await?);
        }
        let mut scores = vec![0.0; replies.len()];
        for (reply, score) in replies.iter().zip(&mut scores).filter(|_| replies.len() > 1) {
            *score = self.log_likelihood(reply, model).await?.map_or(0.0, |(log, length)| log / length as f32);
        }
        if let Some(&best) = best_first(&scores).first() {
            let turn = &mut self.last_mut().entry.turn;
            turn.text = replies[best].trim().to_owned();
            turn.parts = vec![Part::Remark(turn.text.clone())];
        }
        Ok(self.show_last())
    }

    /// The log-likelihood of `reply` after the latest message, and the reply's number of tokens.
    /// `None` if no document was retrieved.
    #[doc(hidden)]
    pub async fn log_likelihood(&self, reply: &str, model: &impl LanguageModel) -> Result<Option<(f32, usize)>, Error> {
        let (documents, priors) = self.top_documents();
        let Some(chart) = self.chart().filter(|_| !documents.is_empty()) else { return Ok(None) };
        let readings = Readings::new(&self.history(), chart, &documents, reply, model)?;
        Ok(Some((posterior(&priors, &readings.log_likelihoods(model).await?).1, readings.reply_length)))
    }

    /// [`Self::heard`], with the generator's likelihoods in Eq. 7. The content scorer only picks the k documents.
    #[doc(hidden)]
    pub async fn heard_by(
        &mut self,
        text: &str,
        models: &impl Models,
        model: &impl LanguageModel,
    ) -> Result<(), Error> {
        let history = self.history();
        self.heard_weighing(text, models, async |chart, evidence| {
            let documents: Vec<usize> = best_first(&evidence.by_content()).into_iter().take(TOP_K).collect();
            let log_likelihoods =
                Readings::new(&history, chart, &documents, text, model)?.log_likelihoods(model).await?;
            let priors: Vec<f32> = documents.iter().map(|&document| evidence.prior[document]).collect();
            let mut joint = vec![0.0; evidence.prior.len()];
            documents
                .iter()
                .zip(posterior(&priors, &log_likelihoods).0)
                .for_each(|(&document, share)| joint[document] = share);
            Ok(joint)
        })
        .await
    }

    fn top_documents(&self) -> (Vec<usize>, Vec<f32>) {
        let (documents, scores) = self.last().documents.iter().take(TOP_K).copied().unzip();
        (documents, normalized(scores))
    }

    fn history(&self) -> String {
        let before = self.before_last();
        let was_shown = before.heard.as_ref().or(before.entry.said.as_ref().map(|_| &before.entry.turn.text));
        history_prompt(was_shown.map_or("", String::as_str), self.last().entry.said.as_deref().unwrap_or_default())
    }
}
