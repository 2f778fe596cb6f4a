//! Ranks a chart's documents for a message: its nodes, and then its FAQ entries.

use super::{
    belief::{Belief, product},
    place::Place,
};
use crate::{
    chart::{Basis, Chart},
    interpret::{ChartReading, Stage, vector::normalized},
};

/// Boosts the node that a first message leads to, since the starting belief is spread over all nodes.
const LANDING_WEIGHT: f32 = 10.0;

/// Which scorers rank the documents. Faultfinder uses `Whole`, and the others are the paper's ablations.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scorers {
    Content,
    ContentAndStructure,
    Whole,
    WithoutContent,
}

pub struct Ranking {
    /// The content scorer's distribution over the documents.
    pub content: Vec<f32>,
    /// The structure-aware scorer's (Eq. 2).
    pub structure: Vec<f32>,
    /// Their product (Eq. 1).
    pub scores: Vec<f32>,
    /// Which node the reply should be about, by these scores (Eq. 3).
    pub expected: Belief,
}

impl Ranking {
    /// `place` is where the message was typed.
    pub fn new(chart: &Chart, place: &Place, message: &ChartReading, scorers: Scorers) -> Self {
        let stage = if message.opens { Stage::Unasked } else { place.stage };
        let addressed = Place { stage, ..place.clone() }.addressed(chart);
        let mut readings = message.answers_elsewhere.clone();
        readings.push((place.trail.node, message.answer.clone()));
        let (mut structure, by_structure) = match message.opens {
            true => (addressed.staying(chart), addressed.staying(chart)),
            false => (addressed.scores_with_readings(chart, &readings), addressed.scores_by_structure(chart)),
        };

        // The reply passes over told questions, so the node that it stops at takes the next node's score.
        let mut ahead = place.clone();
        let answer = message.answer.best().filter(|&(_, probability)| probability > 0.5);
        if message.opens
            || answer.is_some_and(|(branch, certainty)| ahead.follow(chart, branch, Basis::Answered, certainty))
        {
            let next = ahead.trail.node;
            ahead.note_told(message.told.iter().copied().chain(message.result));
            ahead.pass_over(chart);
            structure.swap(next, ahead.trail.node);
            if message.opens {
                structure[ahead.trail.node] *= LANDING_WEIGHT;
                structure = normalized(structure);
            }
        }

        let content = with_entries_weighed(message.content.clone(), &message.entries);
        let scores = match scorers {
            Scorers::Content => message.content.clone(),
            Scorers::ContentAndStructure => product(&message.content, &by_structure),
            Scorers::Whole => product(&content, &structure),
            Scorers::WithoutContent => structure.clone(),
        };
        Self { expected: addressed.updated(&scores), content, structure, scores }
    }
}

/// Deals out the FAQ's share of the scores by the entries' probabilities, where those are known.
fn with_entries_weighed(mut scores: Vec<f32>, entries: &[f32]) -> Vec<f32> {
    let first = scores.len() - entries.len();
    let share: f32 = scores[first..].iter().sum();
    scores.splice(first.., normalized(entries.to_vec()).into_iter().map(|part| share * part));
    scores
}
