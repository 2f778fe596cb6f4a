//! Reads a message such as "the light is on after all" as another answer to an earlier question.

use super::{
    Correction,
    embeddings::Embeddings,
    english::stock::Stock,
    message::Message,
    models::{ModelError, Models},
    told::{self, ON_SUBJECT, closeness},
    vector::best_first,
};
use crate::chart::{Basis, Chart, Kind, Trail};

/// Only the answers that are nearest to the message cost a pass of the NLI model.
const COMPARED: usize = 3;

/// `means_to_correct` is whether the message presents itself as a correction.
pub async fn read(
    chart: &Chart,
    trail: &Trail,
    message: &Message,
    means_to_correct: bool,
    embeddings: &Embeddings,
    models: &impl Models,
) -> Result<Option<Correction>, ModelError> {
    let node = |step: usize| &chart.nodes[trail.passed[step].node];
    // A step may have changed things, so a message can differ from the answers before it without correcting them.
    let still_true =
        trail.latest_steps().into_iter().take_while(|&step| means_to_correct || node(step).kind != Kind::Step);
    let steps: Vec<usize> =
        still_true.filter(|&step| node(step).kind.asks() && trail.passed[step].basis != Basis::Bypassed).collect();
    let differs = |correction: &Correction| correction.branch != trail.passed[correction.step].branch;

    if let Some(Stock::Meant(yes)) = message.stock {
        let last_question = steps.first().filter(|&&step| node(step).kind == Kind::Question);
        let meant = |&step| Correction { step, branch: usize::from(!yes), certainty: 1.0, is_nearer: true };
        return Ok(last_question.map(meant).filter(differs));
    }

    let near: Vec<f32> = steps.iter().map(|&step| closeness(node(step), message, embeddings)).collect();
    let nearest: Vec<usize> =
        best_first(&near).into_iter().take(COMPARED).filter(|&index| near[index] >= ON_SUBJECT).collect();
    let nodes: Vec<_> = nearest.iter().map(|&index| trail.passed[steps[index]].node).collect();
    let to_pending = closeness(&chart.nodes[trail.node], message, embeddings);
    let corrections = told::read(chart, &nodes, message, embeddings, models).await?.into_iter().filter_map(|told| {
        let index = nearest[nodes.iter().position(|&node| node == told.node)?];
        let is_nearer = near[index] > to_pending;
        Some(Correction { step: steps[index], branch: told.branch, certainty: told.certainty, is_nearer })
    });
    Ok(corrections.filter(differs).max_by(|a, b| a.certainty.total_cmp(&b.certainty)))
}
