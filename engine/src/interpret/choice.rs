//! Reads an answer to a choice among several options.

use super::{
    Reading,
    embeddings::Embeddings,
    english::label::is_catch_all,
    message::Message,
    models::{ModelError, Models},
    pairs::{Question, answering, claim, log_odds, settle},
    vector::{best_first, probabilities_beside, similarity},
};
use crate::chart::Node;

/// The log-odds that a unit of similarity to the message adds to an option.
pub const SIMILARITY_WEIGHT: f32 = 10.0;
/// The odds that the message means no option, against which the options' odds are weighed.
const ODDS_OF_NONE: f32 = 0.5;
/// Only the options that are most similar to the message cost a pass of the NLI model.
const MOST_COMPARED: usize = 5;

pub async fn read(
    node: &Node,
    message: &Message,
    embeddings: &Embeddings,
    models: &impl Models,
) -> Result<Reading, ModelError> {
    if message.stock.is_some() {
        return Ok(Reading::default());
    }
    let labels = node.labels();
    let similarities: Vec<f32> =
        labels.iter().map(|label| similarity(&embeddings.of(label), &message.embedding)).collect();
    let mut compared = best_first(&similarities);
    compared.truncate(MOST_COMPARED);
    let queries: Vec<_> =
        compared.iter().map(|&option| answering(&node.text, &message.text, &claim(node, option))).collect();

    let (mut odds, nearest) = (vec![0.0; labels.len()], similarities[compared[0]]);
    let verdicts: Vec<_> = compared.into_iter().zip(settle(&queries, Question::Asked, models).await?).collect();
    for &(option, verdict) in &verdicts {
        odds[option] = (log_odds(verdict.entailment) + SIMILARITY_WEIGHT * (similarities[option] - nearest)).exp();
    }
    // "Something else" resembles no answer. It holds as far as every other option is ruled out.
    if let Some(rest) = labels.iter().position(|label| is_catch_all(label)) {
        let others = verdicts.iter().filter(|&&(option, _)| option != rest);
        let ruled_out = others.map(|(_, verdict)| verdict.contradiction).fold(1.0, f32::min);
        odds[rest] = odds[rest].max(log_odds(ruled_out).exp());
    }
    Ok(Reading::of(probabilities_beside(odds, ODDS_OF_NONE)))
}
