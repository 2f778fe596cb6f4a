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
const ODDS_OF_NONE: f32 = 0.5;
const ODDS_IF_BESIDE: f32 = 0.0;
const SHARPNESS: f32 = 1.0;
const OWN_CLAIM: f32 = 1.0;
const OWN_SIM: f32 = 10.0;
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
        odds[option] = (SHARPNESS * log_odds(verdict.entailment) + OWN_SIM * (similarities[option] - nearest)).exp();
    }
    // "Something else" resembles no answer. It holds as far as every other option is ruled out.
    if let Some(rest) = labels.iter().position(|label| is_catch_all(label)) {
        let others = verdicts.iter().filter(|&&(option, _)| option != rest);
        odds[rest] = (OWN_CLAIM * odds[rest])
            .max((log_odds(others.map(|(_, verdict)| verdict.contradiction).fold(1.0, f32::min))).exp());
    }
    let beside = verdicts.iter().map(|(_, verdict)| verdict.neutral).sum::<f32>() / verdicts.len() as f32;
    Ok(Reading::of(probabilities_beside(odds, ODDS_OF_NONE + ODDS_IF_BESIDE * beside / (1.0 - beside).max(0.01))))
}
