//! What the engine hands to its host after each move.

use serde::Serialize;

use super::{
    Reply,
    place::{Place, Source},
    retrieve::Document,
};
use crate::{
    Chart,
    chart::Kind,
    respond::{self, Draft, Part, Rules, Situation},
};

/// One reply, and where the conversation stands after it. It serializes as a turn of the line protocol.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Turn {
    pub act: Act,
    /// The selected chart's name.
    pub chart: Option<String>,
    /// The id of the node whose answer is awaited, or of the outcome.
    pub node: Option<String>,
    /// Every node from the chart's start to `node`, again on each pass of a loop.
    pub trail: Vec<String>,
    /// The id of the entry that an [`Act::Faq`] reply came from.
    pub faq: Option<String>,
    /// A safety notice to show above the reply.
    pub warning: Option<String>,
    pub options: Vec<Button>,
    /// The retriever's best documents as `node:ID` and `faq:ID`, best first.
    pub ranked: Vec<String>,
    /// The whole reply as plain text.
    pub text: String,
    /// The same reply in pieces, for hosts that draw more than text.
    #[doc(hidden)]
    #[serde(skip)]
    pub parts: Vec<Part>,
    /// The answers that led to `node`.
    #[doc(hidden)]
    #[serde(skip)]
    pub answers: Vec<Answer>,
    /// The option that the reply puts forward.
    #[doc(hidden)]
    #[serde(skip)]
    pub proposed: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Act {
    /// A question or an instruction. The host waits for a message or a button.
    Ask,
    /// The last message was unclear. A button settles it best.
    Confirm,
    /// An FAQ entry, followed by the pending question.
    Faq,
    /// The outcome. There are no buttons, but side questions still work.
    Resolve,
    /// No source covers the last message. The conversation keeps its place.
    Decline,
    /// The user has taken leave. The host may offer to start again.
    Close,
}

/// An option to press.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Button {
    pub label: String,
    /// The node's id, or the chart's name while none is selected. `None` ends at the contact.
    pub to: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    /// Its index in the trail.
    pub step: usize,
    pub question: String,
    pub answer: String,
    /// The options that it can be changed to, with their indices.
    pub others: Vec<(usize, String)>,
    /// Whether the user only agreed to try it.
    pub is_tried: bool,
}

impl Chart {
    /// The id of the start node.
    #[doc(hidden)]
    pub fn start(&self) -> &str {
        &self.nodes[self.start].id
    }

    /// Each node's id, text and buttons.
    #[doc(hidden)]
    pub fn outline(&self) -> impl Iterator<Item = (&str, &str, Vec<Button>)> {
        self.nodes.iter().enumerate().map(|(index, node)| (node.id.as_str(), node.text.as_str(), buttons(self, index)))
    }
}

fn buttons(chart: &Chart, node: usize) -> Vec<Button> {
    let id = |to: usize| chart.nodes[to].id.clone();
    chart.nodes[node]
        .branches
        .iter()
        .map(|branch| Button { label: branch.label.clone(), to: branch.to.map(id) })
        .collect()
}

fn answers(chart: &Chart, place: &Place) -> Vec<Answer> {
    let answered = place.passed.iter().enumerate().filter(|(_, passed)| !chart.nodes[passed.node].kind.is_passed());
    let answers = answered.map(|(step, passed)| {
        let node = &chart.nodes[passed.node];
        let labels = node.branches.iter().map(|branch| branch.label.clone()).enumerate();
        Answer {
            step,
            question: node.text.clone(),
            answer: node.branches[passed.branch].label.clone(),
            others: labels.filter(|&(index, _)| index != passed.branch).collect(),
            is_tried: passed.source == Source::Tried,
        }
    });
    answers.collect()
}

impl Turn {
    pub(super) fn among_charts<'a>(
        rules: &Rules,
        charts: impl Iterator<Item = &'a Chart>,
        reply: &Reply,
    ) -> (Self, Draft) {
        let button = |chart: &Chart| Button { label: chart.title().to_owned(), to: Some(chart.name().to_owned()) };
        let (draft, parts) = Draft::new(rules, reply, None);
        (Self { options: charts.map(button).collect(), ..Self::saying(reply, parts) }, draft)
    }

    pub(super) fn in_chart(rules: &Rules, situation: &Situation, reply: &Reply) -> (Self, Draft) {
        let Situation { chart, place, .. } = *situation;
        let (node, answers) = (situation.node(), answers(chart, place));
        let has_moved = matches!(reply, Reply::Node | Reply::Changed);
        let first_given = if has_moved { situation.on_the_way().start } else { place.passed.len() };
        let (draft, parts) = Draft::new(rules, reply, Some((situation, &answers)));
        // A question's safety note holds even when the question is passed over.
        let mut notes: Vec<&str> =
            place.trail().skip(first_given).filter_map(|node| chart.nodes[node].extras.safety.as_deref()).collect();
        notes.dedup();
        let mut turn = Self {
            chart: Some(chart.name().to_owned()),
            node: Some(node.id.clone()),
            trail: place.trail().map(|node| chart.nodes[node].id.clone()).collect(),
            warning: (!notes.is_empty() && *reply != Reply::Goodbye).then(|| notes.join("\n")),
            options: buttons(chart, place.node),
            ranked: vec![Document::Node(place.node).name(chart)],
            ..Self::saying(reply, parts)
        };
        turn.answers = answers;
        match *reply {
            _ if has_moved && node.kind == Kind::Outcome => turn.act = Act::Resolve,
            Reply::Faq(index) => turn.faq = Some(chart.faqs[index].id.clone()),
            Reply::Doubtful(option) | Reply::CannotTell(option) => turn.proposed = option,
            _ => {}
        }
        (turn, draft)
    }

    fn saying(reply: &Reply, parts: Vec<Part>) -> Self {
        let act = match reply {
            Reply::Welcome | Reply::Node | Reply::Changed => Act::Ask,
            Reply::WhichChart
            | Reply::OtherChart
            | Reply::Doubtful(_)
            | Reply::CannotTell(Some(_))
            | Reply::Misfit
            | Reply::Recheck => Act::Confirm,
            Reply::Faq(_) => Act::Faq,
            Reply::Goodbye => Act::Close,
            Reply::NoChartFits
            | Reply::NotAnAnswer
            | Reply::CannotTell(None)
            | Reply::HandOver
            | Reply::StepPending
            | Reply::StepRefused
            | Reply::NoneFits
            | Reply::NoSource
            | Reply::NoBranch
            | Reply::BeyondOutcome
            | Reply::Unreadable(_) => Act::Decline,
        };
        Self {
            act,
            chart: None,
            node: None,
            trail: Vec::new(),
            faq: None,
            warning: None,
            options: Vec::new(),
            ranked: Vec::new(),
            text: respond::plain_text(&parts),
            parts,
            answers: Vec::new(),
            proposed: None,
        }
    }
}
