//! A place by ids and words, which mean the same after a chart's nodes were added to or reordered.

use serde::{Deserialize, Serialize};

use crate::{
    chart::{Basis, Chart, Node, NodeIndex, Passed},
    dialog::{Place, Proposal},
    interpret::{Stage, Told},
    session::Catalogue,
};

#[derive(Serialize, Deserialize)]
pub struct SavedPlace {
    chart: String,
    /// How many of its first answers are the same as the previous saved place's. `answers` leaves those out.
    #[serde(default)]
    shared: usize,
    /// Notes and labels are left out, since passing them takes no answer.
    answers: Vec<SavedAnswer>,
    node: String,
    /// All that the node says, to notice a change.
    wording: Vec<String>,
    #[serde(with = "SavedStage")]
    stage: Stage,
    told: Vec<SavedAnswer>,
    confirming: Option<usize>,
    trying: Option<usize>,
    failed: Vec<String>,
    #[serde(default)]
    rechecked: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct SavedAnswer {
    node: String,
    question: String,
    label: String,
    #[serde(with = "SavedBasis")]
    source: Basis,
    certainty: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Stage", rename_all = "lowercase")]
enum SavedStage {
    Unasked,
    Untold,
    Underway,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Basis", rename_all = "lowercase")]
enum SavedBasis {
    Answered,
    Told,
    Tried,
    Bypassed,
}

/// Where a saved place's answers lead in today's chart.
pub struct Retraced {
    pub place: Place,
    /// Whether every answer still fits.
    is_whole: bool,
}

/// Follows the answers of one saved place after another, each from where it parts from the last.
pub struct Retracer<'a> {
    catalogue: &'a Catalogue,
    /// The place at the start, and after each answer of the last saved place, for as long as those fit.
    way: Vec<Place>,
}

impl<'a> Retracer<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, way: Vec::new() }
    }

    /// `None` if the chart is gone.
    pub fn retrace(&mut self, saved: &SavedPlace) -> Option<Retraced> {
        let index = self.catalogue.index_of(&saved.chart).ok()?;
        let chart = &self.catalogue.charts()[index];
        if self.way.first().is_none_or(|start| start.trail.chart != index) {
            self.way = vec![Place::at_start(index, chart)];
        }
        self.way.truncate(saved.shared.saturating_add(1));
        let mut is_whole = self.way.len() > saved.shared;
        let mut place = self.way.last()?.clone();
        for answer in &saved.answers {
            let branch = answer.branch_at(&chart.nodes[place.trail.node]).filter(|_| is_whole);
            is_whole = branch.is_some_and(|branch| place.follow(chart, branch, answer.source, answer.certainty));
            if is_whole {
                // Typed words were remembered as embeddings. The chart's own words stand in for them.
                place.note_quoted(&answer.question);
                place.note_quoted(&answer.label);
                place.pass_over(chart);
                self.way.push(place.clone());
            }
        }
        [place.failed, place.rechecked] =
            [&saved.failed, &saved.rechecked].map(|ids| ids.iter().filter_map(|id| find(chart, id)).collect());
        Some(Retraced { place, is_whole })
    }
}

impl SavedPlace {
    /// The answers that `place` shares with `previous` are left out.
    pub fn of(place: &Place, previous: Option<&Place>, catalogue: &Catalogue) -> Self {
        let (trail, chart) = (&place.trail, &catalogue.charts()[place.trail.chart]);
        let answer = |node: NodeIndex, branch: usize, source, certainty| {
            let node = &chart.nodes[node];
            let label = node.branches[branch].label.clone();
            SavedAnswer { node: node.id.clone(), question: node.text.clone(), label, source, certainty }
        };
        let is_answer = |passed: &&Passed| !chart.nodes[passed.node].kind.is_passed();
        let earlier =
            previous.filter(|previous| previous.trail.chart == trail.chart).map(|previous| &previous.trail.passed);
        let pairs = trail.passed.iter().filter(is_answer).zip(earlier.into_iter().flatten().filter(is_answer));
        let shared = pairs.take_while(|(own, earlier)| own == earlier).count();
        let answered = trail.passed.iter().filter(is_answer).skip(shared);
        let (confirming, trying) = match place.proposal {
            Some(Proposal::Confirm(branch)) => (Some(branch), None),
            Some(Proposal::Try(branch)) => (None, Some(branch)),
            None => (None, None),
        };
        let ids = |nodes: &[NodeIndex]| nodes.iter().map(|&node| chart.nodes[node].id.clone()).collect();
        Self {
            chart: chart.name().to_owned(),
            shared,
            answers: answered.map(|each| answer(each.node, each.branch, each.basis, each.certainty)).collect(),
            node: chart.nodes[trail.node].id.clone(),
            wording: wording(&chart.nodes[trail.node]),
            stage: place.stage,
            told: place.told.iter().map(|told| answer(told.node, told.branch, Basis::Told, told.certainty)).collect(),
            confirming,
            trying,
            failed: ids(&place.failed),
            rechecked: ids(&place.rechecked),
        }
    }

    /// The very place, unless the chart has changed there or on the way to it.
    pub fn unchanged(&self, catalogue: &Catalogue, retraced: &Retraced) -> Option<Place> {
        let mut place = retraced.place.clone();
        let chart = &catalogue.charts()[place.trail.chart];
        let node = &chart.nodes[place.trail.node];
        if !retraced.is_whole || node.id != self.node || wording(node) != self.wording {
            return None;
        }
        if self.stage != Stage::Unasked {
            place.note_asked(chart);
        }
        let told = |answer: &SavedAnswer| {
            let node = find(chart, &answer.node)?;
            Some(Told { node, branch: answer.branch_at(&chart.nodes[node])?, certainty: answer.certainty })
        };
        let offered = |branch: Option<usize>| branch.filter(|&branch| branch < node.branches.len());
        place.stage = self.stage;
        place.note_told(self.told.iter().filter_map(told));
        place.proposal = offered(self.confirming).map(Proposal::Confirm).or(offered(self.trying).map(Proposal::Try));
        Some(place)
    }
}

impl SavedAnswer {
    /// A question in other words may ask the opposite, so its answer no longer counts.
    fn branch_at(&self, node: &Node) -> Option<usize> {
        let is_same = node.id == self.node && node.text == self.question;
        node.branches.iter().position(|branch| is_same && branch.label == self.label)
    }
}

fn wording(node: &Node) -> Vec<String> {
    let labels = node.branches.iter().map(|branch| &branch.label);
    [&node.text].into_iter().chain(&node.extras.title).chain(&node.extras.safety).chain(labels).cloned().collect()
}

fn find(chart: &Chart, id: &str) -> Option<NodeIndex> {
    chart.nodes.iter().position(|node| node.id == id)
}
