//! A reported danger lasts until it is withdrawn. It diverts the path to the chart's own outcome for it.

use std::rc::Rc;

use super::place::Place;
use crate::{
    chart::{Basis, Chart},
    interpret::{
        Danger, Intent, Intents,
        danger::{affirmed, is_grave},
    },
};

/// The likeliest danger counts from this probability on, since a needless warning costs less than a missing one…
const REPORTED: f32 = 0.5;
/// …and any other in the same message from this one on.
const ALSO_REPORTED: f32 = 0.9;

/// A danger that a typed message reported.
#[derive(Debug, Clone)]
pub struct Alarm {
    pub danger: Danger,
    /// Where the conversation stood before it was diverted. Withdrawing leads back there.
    pub diverted_from: Option<Rc<Place>>,
}

/// The dangers that a message reports, the likeliest first.
pub fn reported(intents: &Intents) -> Vec<Danger> {
    let probability = |danger: &Danger| intents[Intent::Reports(*danger)];
    let mut dangers: Vec<Danger> = Danger::ALL.into_iter().filter(|danger| probability(danger) >= REPORTED).collect();
    dangers.sort_by(|a, b| probability(b).total_cmp(&probability(a)));
    let others = dangers.iter().skip(1).take_while(|danger| probability(danger) >= ALSO_REPORTED).count();
    dangers.truncate(1 + others);
    dangers
}

/// The place at the chart's own outcome for the danger: the nearest grave one that an answer affirming it leads to.
pub fn diverted(chart: &Chart, place: &Place, danger: Danger) -> Option<Place> {
    let (from_start, ahead) = (chart.paths_from(chart.start), chart.paths_from(place.trail.node));
    let options = chart.nodes.iter().enumerate().filter(|&(node, _)| from_start.reaches(node));
    let options =
        options.flat_map(|(node, at)| at.branches.iter().enumerate().map(move |(branch, to)| (node, branch, to.to)));
    let fitting = options.filter(|&(node, branch, next)| {
        next.is_some_and(|next| is_grave(chart.past_notes(next))) && affirmed(chart, node, branch).contains(&danger)
    });
    let (node, branch, _) = fitting.min_by_key(|&(node, ..)| match ahead.reaches(node) {
        true => (false, ahead.lengths[node]),
        false => (true, from_start.lengths[node]),
    })?;
    let mut place = place.clone();
    place.walk_to(chart, node, Basis::Bypassed);
    place.follow(chart, branch, Basis::Bypassed, 1.0);
    place.pass_over(chart);
    Some(place)
}
