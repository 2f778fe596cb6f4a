//! A place by ids and words, which mean the same after a chart's nodes were added to or reordered.

use serde::{Deserialize, Serialize};

use crate::{
    Catalogue, Chart,
    chart::{Node, NodeIndex},
    dialog::{
        belief::Belief,
        place::{Place, Proposal, Source, Stage, Utterance},
    },
    understand::told::Told,
};

#[derive(Serialize, Deserialize)]
pub struct SavedPlace {
    chart: String,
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
}

#[derive(Serialize, Deserialize)]
struct SavedAnswer {
    node: String,
    question: String,
    label: String,
    #[serde(with = "SavedSource")]
    source: Source,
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
#[serde(remote = "Source", rename_all = "lowercase")]
enum SavedSource {
    Answered,
    Told,
    Tried,
}

impl SavedPlace {
    pub fn of(place: &Place, catalogue: &Catalogue) -> Self {
        let chart = &catalogue.charts()[place.chart];
        let answer = |node: NodeIndex, branch: usize, source, certainty| {
            let node = &chart.nodes[node];
            let label = node.branches[branch].label.clone();
            SavedAnswer { node: node.id.clone(), question: node.text.clone(), label, source, certainty }
        };
        let answered = place.passed.iter().filter(|passed| !chart.nodes[passed.node].kind.is_passed());
        let (confirming, trying) = match place.proposal {
            Some(Proposal::Confirm(branch)) => (Some(branch), None),
            Some(Proposal::Try(branch)) => (None, Some(branch)),
            None => (None, None),
        };
        Self {
            chart: chart.name().to_owned(),
            answers: answered.map(|each| answer(each.node, each.branch, each.source, each.certainty)).collect(),
            node: chart.nodes[place.node].id.clone(),
            wording: wording(&chart.nodes[place.node]),
            stage: place.stage,
            told: place.told.iter().map(|told| answer(told.node, told.branch, Source::Told, told.certainty)).collect(),
            confirming,
            trying,
            failed: place.failed.iter().map(|&node| chart.nodes[node].id.clone()).collect(),
        }
    }

    /// Where the answers lead today, for as long as they fit. `None` if the chart is gone.
    pub fn retraced(&self, catalogue: &Catalogue) -> Option<Place> {
        let index = catalogue.index_of(&self.chart).ok()?;
        let chart = &catalogue.charts()[index];
        let mut place = Place::at_start(index, chart);
        for answer in &self.answers {
            let Some(branch) = answer.branch_at(&chart.nodes[place.node]) else { break };
            if !place.follow_as(chart, branch, answer.source, answer.certainty) {
                break;
            }
            // Typed words were remembered as embeddings. The chart's own words stand in for them.
            place =
                place.after(Utterance::Quoted(answer.question.clone())).after(Utterance::Quoted(answer.label.clone()));
            place.pass_over(chart);
        }
        place.failed = self.failed.iter().filter_map(|id| find(chart, id)).collect();
        Some(place)
    }

    /// The very place, unless the chart has changed there or on the way to it.
    pub fn unchanged(&self, catalogue: &Catalogue) -> Option<Place> {
        let mut place = self.retraced(catalogue)?;
        let chart = &catalogue.charts()[place.chart];
        let node = &chart.nodes[place.node];
        let answered = place.passed.iter().filter(|passed| !chart.nodes[passed.node].kind.is_passed()).count();
        if answered != self.answers.len() || node.id != self.node || wording(node) != self.wording {
            return None;
        }
        if self.stage != Stage::Unasked {
            place.belief = Belief::certain(chart, place.node);
            place = place.after(Utterance::Quoted(node.text.clone()));
        }
        let told = |answer: &SavedAnswer| {
            let node = find(chart, &answer.node)?;
            Some(Told { node, branch: answer.branch_at(&chart.nodes[node])?, certainty: answer.certainty })
        };
        let offered = |branch: Option<usize>| branch.filter(|&branch| branch < node.branches.len());
        place.stage = self.stage;
        place.told = self.told.iter().filter_map(told).collect();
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
