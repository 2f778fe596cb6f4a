//! The figures behind a turn, for people who want to see why it went as it did.

use serde::{Deserialize, Serialize};

use super::{
    belief::Belief,
    place::Place,
    retrieve::{Document, Retrieval, ranked},
    stakes::needed_to_follow,
};
use crate::{Chart, understand::pairs::gist};

const SHOWN: usize = 5;
/// Less than this would be shown as 0%.
const WORTH_SHOWING: f32 = 0.005;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Why {
    /// How well each of the likeliest charts fits, if the message was to select one.
    pub charts: Vec<Chance>,
    /// The message as an answer to the pending question.
    pub reading: Vec<Chance>,
    /// What the best option needed for being taken without asking again.
    pub needed: Option<f32>,
    pub faq: Option<Chance>,
    /// What it says of later questions.
    pub told: Vec<Chance>,
    /// Where the conversation stands, by the message alone (Eq. 3).
    pub belief: Vec<Chance>,
    pub documents: Vec<Scored>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Chance {
    pub text: String,
    pub value: f32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scored {
    pub text: String,
    pub content: f32,
    pub structure: f32,
    pub score: f32,
}

impl Why {
    pub(super) fn new(chart: &Chart, place: &Place, retrieval: &Retrieval, belief: &Belief) -> Self {
        let chance = |text: &str, value| Chance { text: text.to_owned(), value };
        let asked = |node: usize| gist(&chart.nodes[node].text);
        let options = chart.nodes[place.node].branches.iter().zip(&retrieval.reading.options);
        let told = retrieval.told.iter().filter(|told| told.certainty > 0.5).map(|told| {
            chance(
                &format!("{} {}", asked(told.node), chart.nodes[told.node].branches[told.branch].label),
                told.certainty,
            )
        });
        let scored = |document| {
            let (index, text) = match document {
                Document::Node(node) => (node, asked(node)),
                Document::Faq(faq) => (chart.nodes.len() + faq, chart.faqs[faq].question.as_str()),
            };
            let [content, structure, score] =
                [&retrieval.content, &retrieval.structure, &retrieval.scores].map(|all| all[index]);
            Scored { text: text.to_owned(), content, structure, score }
        };
        let states = belief.ranked().take(SHOWN).filter(|&(_, value)| value >= WORTH_SHOWING);
        Self {
            charts: Vec::new(),
            reading: options.map(|(branch, &value)| chance(&branch.label, value)).collect(),
            needed: retrieval.reading.best().map(|(branch, _)| needed_to_follow(chart, place.node, branch)),
            faq: retrieval.faq.map(|(index, value)| chance(&chart.faqs[index].question, value)),
            told: told.collect(),
            belief: states.map(|(node, value)| chance(asked(node), value)).collect(),
            documents: ranked(chart, &retrieval.scores).take(SHOWN).map(scored).collect(),
        }
    }

    /// Each list that has entries, under a heading.
    pub fn sections(&self) -> Vec<(String, &[Chance])> {
        let needed =
            self.needed.map(|needed| format!(" (it takes {:.0}% to go on)", 100.0 * needed)).unwrap_or_default();
        let sections = [
            ("How well each guide fits".to_owned(), self.charts.as_slice()),
            (format!("Your message as an answer{needed}"), &self.reading),
            ("As a side question".to_owned(), self.faq.as_slice()),
            ("What it says of later questions".to_owned(), &self.told),
            ("Where it puts us in the guide".to_owned(), &self.belief),
        ];
        sections.into_iter().filter(|(_, chances)| !chances.is_empty()).collect()
    }
}
