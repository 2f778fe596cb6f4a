//! Replay: finding the place that another assistant's reply implies.

use std::rc::Rc;

use super::{
    belief::{Belief, product},
    place::{Place, Stage, Utterance},
};
use crate::{
    Catalogue, Chart, ModelError, Models,
    understand::content::{ContentScorer, UNRELATED_DISTANCE},
};

/// How strongly an FAQ reply points to the node that shares its subject.
const SUBJECT_SHARPNESS: f32 = 8.0;

/// The last turn, which is to be overridden.
pub struct LastTurn<'a> {
    pub before: Option<&'a Place>,
    pub after: Option<&'a Place>,
    /// The belief that the user's message gave (Eq. 3).
    pub expected: Option<&'a Belief>,
}

/// For each document, its probability before the reply, and the content scorer's likelihood of the reply.
pub struct Evidence {
    pub prior: Vec<f32>,
    likelihoods: Vec<f32>,
}

impl Evidence {
    pub fn by_content(&self) -> Vec<f32> {
        product(&self.prior, &self.likelihoods)
    }
}

pub async fn place_after_hearing(
    catalogue: &Catalogue,
    last: LastTurn<'_>,
    reply: Rc<[f32]>,
    models: &impl Models,
    weigh: impl AsyncFnOnce(&Chart, Evidence) -> Result<Vec<f32>, ModelError>,
) -> Result<Option<Place>, ModelError> {
    let charts = catalogue.charts();
    let candidates = last.before.map_or(0..charts.len(), |place| place.chart..place.chart + 1);
    let mut nearest = None;
    let mut least = UNRELATED_DISTANCE;
    for index in candidates {
        let scorer = ContentScorer::prepare(&charts[index], &catalogue.embeddings, models).await?;
        let distance = scorer.reply_distance(&reply);
        if distance < least {
            (nearest, least) = (Some((index, scorer)), distance);
        }
    }
    let Some((index, scorer)) = nearest else { return Ok(last.before.cloned()) };

    let chart = &charts[index];
    let before = last.before.cloned().unwrap_or_else(|| Place::at_start(index, chart));
    let after = last.after.filter(|after| after.chart == index);

    // The reply may move on from where the user was (Eq. 5), or ask the same again.
    let (moving, staying) = (before.belief.scores_by_structure(chart), before.belief.staying(chart));
    let mut prior: Vec<f32> = moving.iter().zip(staying).map(|(moving, staying)| moving + staying).collect();
    let from_start = chart.paths_from(chart.start);
    (0..chart.nodes.len()).filter(|&node| !from_start.reaches(node)).for_each(|node| prior[node] = 0.0);

    // An FAQ reply is about the question that was pending, or about the one that the answer led to.
    let expected = last.expected.filter(|_| after.is_some()).unwrap_or(&before.belief);
    let subject = before.belief.blended(expected, |node| {
        let relatedness = (SUBJECT_SHARPNESS * scorer.node_similarity(&chart.nodes[node], &reply)).exp();
        if from_start.reaches(node) { relatedness } else { 0.0 }
    });
    let belief =
        subject.after_reply(&weigh(chart, Evidence { prior, likelihoods: scorer.reply_likelihoods(&reply) }).await?);

    let target = belief.likeliest();
    let mut place = after.filter(|after| after.node == target).cloned().unwrap_or(before);
    place.walk_to(chart, target);
    place.belief = belief;
    place.stage = Stage::Underway;
    // The reply that put an option forward is the one that was replaced.
    place.proposal = None;
    Ok(Some(place.after(Utterance::Embedded(reply))))
}
